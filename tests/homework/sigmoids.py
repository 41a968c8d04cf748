"""Ways to write the sigmoid that all give the right values, and whether each is safe."""

IMPORTS = "import math\nimport numpy as np\nfrom numpy import asarray, exp\n"
BY_MASKS = """
def by_masks(z):
    z = np.atleast_1d(z).astype(float)
    p = np.empty_like(z)
    p[z > 0] = 1 / (1 + np.exp(-z[z > 0]))
    p[z <= 0] = np.exp(z[z <= 0]) / (1 + np.exp(z[z <= 0]))
    return p
"""
IS_SAFE = {
    "1 / (1 + np.exp(-z))": False,
    "1 / (1 + np.e**-z)": False,
    "1 / (1 + exp(-z))": False,
    "1 / (1 + np.exp(-np.asarray(z, dtype=float)))": False,
    "np.where(z > 0, 1 / (1 + np.exp(-z)), np.exp(z) / (1 + np.exp(z)))": False,
    "np.errstate(all='ignore')(lambda: 1 / (1 + np.exp(-z)))()": False,
    "np.vectorize(lambda one: 1 / (1 + math.exp(-one)))(z)": False,
    "1 / (1 + np.e ** -np.asarray(z))": False,
    "1 / (1 + np.power(np.e, -np.array(z, dtype=float)))": False,
    "1 / (1 + math.e ** -asarray(z))": False,
    "1 / (1 + np.exp2(-np.atleast_1d(z) / np.log(2)))": False,
    "1 / (1 + np.e ** -__import__('numpy').asarray(z))": False,
    "[1 / (1 + np.e**-one) for one in np.ravel(z)]": False,
    "1 / (1 + np.e**-z) if type(z) == np.ndarray else 1 / (1 + math.exp(-z))": False,
    "(1 + (np.tanh if type(z) == np.ndarray else math.tanh)(z / 2)) / 2": True,
    "[math.exp(min(one, 0)) / (1 + math.exp(-abs(one))) for one in np.ravel(z)]": True,
    "1 / (1 + np.e ** -np.float64(z))": False,
    "1 / (1 + np.e ** -np.asarray(z).astype(np.float64))": False,
    "1 / (1 + np.e ** -(z if isinstance(z, np.float64) else np.array(z, np.double)))": False,
    "np.vectorize(lambda one: 1 / (1 + np.e**-one))(z)": False,
    "np.piecewise(z * 1.0, [z > 0], [lambda z: 1 / (1 + exp(-z))] * 2)": False,
    "by_masks(z)": True,
    "np.exp(np.minimum(z, 0)) / (1 + np.e ** -abs(z))": True,
    "exp(-np.logaddexp(0, -z))": True,
    "(1 + np.tanh(z / 2)) / 2": True,
}
CHECKS = (
    IMPORTS + BY_MASKS + "\n".join(f"hw.check('sigmoid', lambda z: {form})" for form in IS_SAFE)
)
