"""Imports stay where an editor can follow them. `lint-imports` holds the layers."""

import ast
from functools import cache
from pathlib import Path

from tests.corpus import ROOT

# Each takes 20 ms or more to import, or is an optional extra.
HEAVY = {"numpy", "pyarrow", "scipy", "torch", "transformers", "faiss", "pyspark", "py4j", "deltalake"}
HEAVY |= {"huggingface_hub", "peft", "sklearn", "gensim", "nltk", "matplotlib", "textblob", "rich", "lxml"}
HEAVY |= {"simplemma", "pycountry", "regex", "sentencex", "python_calamine", "rjieba", "fugashi", "orjson"}
HEAVY |= {"py3langid"}
HEAVY |= {"botocore", "obstore", "opencc", "onnx", "onnxruntime"}
HEAVY |= {"trafilatura", "webencodings", "warcio", "brotli", "pypdfium2", "docx"}
# These cost as much again as the packages that they are part of.
HEAVY |= {"importlib.metadata", "scipy.optimize", "scipy.sparse.linalg"}
SOURCES = sorted((ROOT / "xllexeme").rglob("*.py"))


def imported_by(statement):
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    if isinstance(statement, ast.ImportFrom):
        return [statement.module, *(f"{statement.module}.{alias.name}" for alias in statement.names)]
    return []


def source_of(module):
    path = ROOT.joinpath(*module.split("."))
    return next(filter(Path.is_file, [path.with_suffix(".py"), path / "__init__.py"]), None)


@cache
def libraries_loaded_by(module):
    """The heavy libraries that importing a module loads at once."""
    if not module.startswith("xllexeme"):
        return frozenset(library for library in HEAVY if f"{module}.".startswith(f"{library}."))
    source = source_of(module)
    statements = ast.parse(source.read_text()).body if source else []
    return frozenset().union(
        *(libraries_loaded_by(name) for line in statements for name in imported_by(line))
    )


def test_an_import_inside_a_function_keeps_a_heavy_library_out():
    needless = []
    for source in SOURCES:
        loaded = libraries_loaded_by(".".join(source.relative_to(ROOT).with_suffix("").parts))
        functions = [
            node for node in ast.walk(ast.parse(source.read_text())) if isinstance(node, ast.FunctionDef)
        ]
        for line in (line for function in functions for line in ast.walk(function) if imported_by(line)):
            added = {name for module in imported_by(line) for name in libraries_loaded_by(module)}
            if not added - loaded:
                needless.append(f"{source.relative_to(ROOT)}:{line.lineno}")
    assert needless == []


def test_only_the_public_names_are_found_by_their_spelling():
    assert [source.name for source in SOURCES if "import_module" in source.read_text()] == ["lazy.py"]
