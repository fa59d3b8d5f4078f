"""Blend a text's evidence into a probability for each year, with weights fitted to held-out texts."""

from typing import NamedTuple

import numpy as np

from xllexeme.dating.years.curves import Evidence

# The parameters are one array. It has the weights of the density and of the trend,
DENSITY = 0
TREND = 1
# then where each of the two kinds of evidence stops growing with a text's length,
CURVE_LIMIT = 2
TREND_LIMIT = 3
# and from here on a weight for each smoothing.
MIXTURE = 4
_START = (0.5, 0.3, -1.0, 0.0)
_BOUNDS = ((0, 1), (0, 100), (-5, 3), (-3, 3))
_SMOOTHING_START = 0.2
_SMOOTHING_BOUNDS = (0, 10)
# This share of the dates may be wrong without bending the fit.
_MISDATED = 0.01


class Gains(NamedTuple):
    """The gains say for each text how much its words' curves count, and how much its trend does."""

    curves: np.ndarray
    trend: np.ndarray


def gains(parameters: np.ndarray, sizes: np.ndarray) -> Gains:
    """Return the gains of texts of these sizes. Words are not independent, so neither grows without end."""
    sizes = np.maximum(sizes, 1e-3)
    return Gains(
        curves=30 / (np.exp(parameters[CURVE_LIMIT]) + (100 / sizes) ** 0.7),
        trend=3 / (1 + np.exp(parameters[TREND_LIMIT]) * 300 / sizes),
    )


def mixed(parameters: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Sum scores by row, smoothing and year over the smoothings, each with its weight."""
    return parameters[MIXTURE:].astype(np.float32) @ scores


def misfit(evidence: Evidence, years: np.ndarray, spread: float) -> np.ndarray:
    """Return by text and year the squared distance of the year from the text's trend, in spreads."""
    return np.square((years - evidence.trends[:, None]) / spread)


def probabilities(
    parameters: np.ndarray, scores: np.ndarray, misfits: np.ndarray, density: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    """Return the probabilities by text and year, from `scores` that are already `mixed`."""
    gain = gains(parameters, sizes)
    logits = gain.curves[:, None] * scores - (parameters[TREND] * gain.trend)[:, None] * misfits
    logits += parameters[DENSITY] * density
    odds = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -50))
    return odds / odds.sum(axis=1, keepdims=True)


def fit_blend(evidence: Evidence, misfits: np.ndarray, density: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Find the parameters that make the true years likeliest. `cells` has the number of each text's year."""
    from scipy.optimize import minimize

    rows = np.arange(len(cells))

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        scores = mixed(parameters, evidence.scores)
        by_year = probabilities(parameters, scores, misfits, density, evidence.sizes)
        of_true_year = by_year[rows, cells]
        likelihood = of_true_year + _MISDATED / by_year.shape[1]
        # The probabilities become, in place, the slope of the loss along each logit.
        by_year[rows, cells] -= 1
        by_year *= (of_true_year / likelihood / len(rows))[:, None]
        return -np.log(likelihood).mean(), _gradient(parameters, by_year, evidence, misfits, density)

    smoothings = evidence.scores.shape[1]
    start = list(_START) + [_SMOOTHING_START] * smoothings
    bounds = list(_BOUNDS) + [_SMOOTHING_BOUNDS] * smoothings
    return minimize(loss, start, jac=True, bounds=bounds, options={"maxiter": 50, "ftol": 1e-6}).x


def _gradient(
    parameters: np.ndarray, slopes: np.ndarray, evidence: Evidence, misfits: np.ndarray, density: np.ndarray
) -> np.ndarray:
    """Carry the slopes along the logits back to the parameters, by the chain rule."""
    gain = gains(parameters, evidence.sizes)
    by_smoothing = np.einsum("tsy,ty->ts", evidence.scores, slopes)
    by_curves = by_smoothing @ parameters[MIXTURE:]
    by_trend = np.einsum("ty,ty->t", slopes, misfits)
    gradient = np.empty(len(parameters))
    gradient[DENSITY] = np.vdot(slopes, density)
    gradient[TREND] = -by_trend @ gain.trend
    gradient[CURVE_LIMIT] = -by_curves @ gain.curves**2 * np.exp(parameters[CURVE_LIMIT]) / 30
    gradient[TREND_LIMIT] = parameters[TREND] * by_trend @ (gain.trend * (1 - gain.trend / 3))
    gradient[MIXTURE:] = gain.curves @ by_smoothing
    return gradient
