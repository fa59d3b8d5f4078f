import pytest

from tests.annotated import pairs_in
from xllexeme.common.errors import UserError
from xllexeme.training.curriculum import Curriculum
from xllexeme.training.recipe import Recipe
from xllexeme.training.recipe_file import read_recipe


def test_the_papers_recipe():
    recipe = read_recipe("conf/xl-lexeme.toml", {})
    (marked,) = recipe.trials()
    (cross,) = read_recipe("conf/xl-lexeme.toml", {"kind": "Cross-Encoder"}).trials()
    assert recipe == Recipe(
        data=recipe.data,
        development=recipe.development,
        search_learning_rates=recipe.search_learning_rates,
        search_weight_decays=recipe.search_weight_decays,
    )
    assert [(r.input_tokens, r.weight_decay) for r in (marked, cross)] == [(128, 0), (256, 0.01)]
    searched = read_recipe("conf/xl-lexeme.toml", {"search": True}).trials()
    assert len({(trial.learning_rate, trial.weight_decay) for trial in searched}) == 10


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"epoch": 3}, "did you mean epochs"),
        ({"epochs": "1.5"}, "--epochs must be a whole number"),
        ({"learning_rate": "nan"}, "--learning-rate must be above 0"),
        ({"kind": "siamese"}, "--kind must be one of"),
        ({"search": True}, "name some with --development"),
    ],
)
def test_bad_settings_are_named(flags, message):
    with pytest.raises(UserError, match=message):
        read_recipe(None, {"data": "pairs.txt", **flags})


@pytest.mark.soak
@pytest.mark.parametrize(("name", "share"), [("xl-lexeme", 0.75), ("small", 0.9)])
def test_the_recipes_find_their_data(public_data, name, share):
    recipe = read_recipe(f"conf/{name}.toml", {"data_folder": public_data})
    development = {pair for path in recipe.development for pair in pairs_in(public_data / path)}
    curriculum = Curriculum(recipe)
    assert len(curriculum.tuning) == pytest.approx((1 - share) * len(development), rel=0.01)
    assert len(curriculum.pairs) > len(development) + 8000


def test_a_recipe_keeps_semicolons_in_paths_and_long_seeds():
    recipe = read_recipe(None, {"data": "a;b.txt, c.txt", "seed": str(2**63)})
    assert recipe.data == ("a;b.txt", "c.txt")
    assert recipe.seed == 2**63
