"""`python -m xllexeme.cli.manual` writes the declared settings into the table in docs/commands.md."""

from pathlib import Path

from xllexeme.cli.declared import STEPS, by_step, describe
from xllexeme.common.options import Option, flag
from xllexeme.settings import Settings

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
_BEGIN = "<!-- The table is written by `python -m xllexeme.cli.manual`. -->"
_END = "<!-- End of the table. -->"
_COLUMNS = ("Setting", "Default", "Meaning", "Values", "A change redoes")


def with_current_table(page: str) -> str:
    """Return the page with today's settings between its two markers."""
    before, rest = page.split(_BEGIN)
    _, after = rest.split(_END)
    return f"{before}{_BEGIN}\n\n{_table()}\n\n{_END}{after}"


def _table() -> str:
    lines = [_line(*_COLUMNS), "|---" * len(_COLUMNS) + "|"]
    lines += [_row(setting) for setting in by_step(Settings.options().values())]
    return "\n".join(lines)


def _row(setting: Option) -> str:
    declared = setting.declared
    description = describe(setting)
    name = f"`{flag(setting.name)} {declared.metavar}`" if declared.metavar else f"`{flag(setting.name)}`"
    default = description.default
    if default == setting.default:
        # It is a text to type, and not a phrase such as "the whole vocabulary".
        default = f"`{default}`"
    sentence = description.meaning[0].upper() + description.meaning[1:]
    meaning = f"{sentence}. {declared.details}".strip()
    allowed = ", ".join(f"`{choice}`" for choice in declared.choices) or description.range
    redone = STEPS[declared.step] if declared.step else "nothing"
    return _line(name, default, meaning, allowed, redone)


def _line(*cells: str) -> str:
    escaped = [cell.replace("|", r"\|") for cell in cells]
    return f"| {' | '.join(escaped)} |"


if __name__ == "__main__":
    PAGE.write_text(with_current_table(PAGE.read_text("utf-8")), "utf-8")
