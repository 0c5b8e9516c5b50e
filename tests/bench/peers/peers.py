"""Model A in NumPyro and in Stan, for race.lua.

    peers.py FOLDER gradient          prints the seconds that NumPyro takes for a density with its gradient
    peers.py FOLDER numpyro|stan SEED writes FOLDER/draws.csv, and prints the seconds that sampling took

FOLDER holds data.json and the compiled Stan model. Each peer runs two chains on two cores with a dense metric, from
near the mode. No time spent compiling is counted.
"""
import json
import pathlib
import subprocess
import sys
import time
import timeit

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from jax.scipy.special import log_ndtr, logsumexp, ndtr
from numpyro.distributions import Normal, Uniform
from numpyro.infer import MCMC, NUTS, init_to_value

CHAINS = 2
numpyro.set_host_device_count(CHAINS)
numpyro.enable_x64()

folder = pathlib.Path(sys.argv[1])
data = {name: np.array(value) for name, value in json.loads((folder / "data.json").read_text()).items()}
nodes, weights = np.polynomial.legendre.leggauss(16)
data.update(nodes=(nodes + 1) / 2, weights=weights / 2)

# The bounds and the start of each parameter: old, young and, for the stretch, the calibrators.
PARAMETERS = {
    "H0": (50, 100, 71), "f_old": (0, 1, 0.5), "alpha": (0, 0.5, 0.17), "beta": (0, 6, 2.8),
    "M_B": (-21, -18, [-19.3] * 2), "sigma_M_B": (0, 0.3, [0.07] * 2),
    "X1": ([-3, 0, -3], [0, 3, 3], [-1, 0.6, 0]), "sigma_X1": (0, 2, [0.6, 0.6, 0.7]),
    "c_int": (-0.3, 0.3, [-0.07] * 2), "sigma_c_int": (0, 0.2, [0.05] * 2), "tau": (0, 0.3, [0.07] * 2),
    "R_B": (0, 8, [3.5] * 2), "sigma_R_B": (0, 2, [0.6] * 2),
}
START = {name: np.array(entry[2], float) for name, entry in PARAMETERS.items()}
START["host_score"] = np.zeros(data["host_count"])


def population(sn, shift, p, k, stretch):
    """ln p(mB, x1, c) under population k, up to a constant; `shift` is added to the moduli."""
    mB, x1, c, var_mB, var_x1, var_c, cov_mB_x1, cov_mB_c, cov_x1_c = sn.T
    alpha, beta, tau, X1, colour = p["alpha"], p["beta"], p["tau"][k], p["X1"][stretch], p["c_int"][k]
    var_X1, var_colour = p["sigma_X1"][stretch] ** 2, p["sigma_c_int"][k] ** 2
    over_x1, m_with_x1 = 1 / (var_x1 + var_X1), cov_mB_x1 - alpha * var_X1
    c_on_x1, m_on_x1 = cov_x1_c * over_x1, m_with_x1 * over_x1
    precision = 1 / (var_c + var_colour - c_on_x1 * cov_x1_c)
    m_with_c = cov_mB_c + beta * var_colour - c_on_x1 * m_with_x1
    m_on_c, excess = m_with_c * precision, c - colour - c_on_x1 * (x1 - X1)
    residual = mB - shift - (p["M_B"][k] - alpha * X1 + beta * colour) - m_on_x1 * (x1 - X1) - m_on_c * excess
    spread = (var_mB + p["sigma_M_B"][k] ** 2 + alpha ** 2 * var_X1 + beta ** 2 * var_colour
              - m_on_x1 * m_with_x1 - m_on_c * m_with_c)
    peak, reach = jax.lax.stop_gradient((excess - 1 / (tau * precision), 7 / jnp.sqrt(precision)))
    first = jnp.maximum(peak - reach, 0)
    width = peak + jnp.hypot(jnp.minimum(peak, 0), reach) - first
    E = first + data["nodes"][:, None] * width
    variance = spread + (p["sigma_R_B"][k] * E) ** 2
    exponent = -E / tau - 0.5 * (precision * (excess - E) ** 2 + jnp.log(variance)
                                 + (residual - (p["R_B"][k] - m_on_c) * E) ** 2 / variance)
    return (logsumexp(exponent + np.log(data["weights"])[:, None], axis=0) + jnp.log(width / tau)
            + 0.5 * (jnp.log(precision * over_x1) - over_x1 * (x1 - X1) ** 2))


def colour_below(limit, p):
    sd = jnp.sqrt(data["cal"][:, 5] + p["sigma_c_int"][1] ** 2)
    score, rate = (limit - p["c_int"][1]) / sd, sd / p["tau"][1]
    return ndtr(score) - jnp.exp(rate * (rate / 2 - score) + log_ndtr(score - rate))


def model():
    p = {name: numpyro.sample(name, Uniform(np.array(lo, float), np.array(hi, float)).expand(START[name].shape))
         for name, (lo, hi, _) in PARAMETERS.items()}
    old, young = (population(data["flow"], -5 * jnp.log10(p["H0"] / 70), p, k, k) for k in (0, 1))
    numpyro.factor("flow", jnp.logaddexp(old + jnp.log(p["f_old"]), young + jnp.log1p(-p["f_old"])).sum())
    scores = numpyro.sample("host_score", Normal().expand(START["host_score"].shape))
    moduli = (data["host_mu"] + data["host_factor"] @ scores)[data["host"] - 1]
    chance = colour_below(0.15, p) - colour_below(-0.15, p)
    numpyro.factor("calibrators", (population(data["cal"], moduli, p, 1, 2) - jnp.log(chance)).sum())


def time_gradient():
    info = numpyro.infer.util.initialize_model(jax.random.PRNGKey(0), model, init_strategy=init_to_value(values=START))
    gradient = jax.jit(jax.value_and_grad(info.potential_fn))
    return np.median(timeit.repeat(lambda: jax.block_until_ready(gradient(info.param_info.z)), number=1, repeat=500))


def run_numpyro(seed):
    def chain(key):
        sampler = MCMC(NUTS(model, dense_mass=True, init_strategy=init_to_value(values=START)),
                       num_warmup=700, num_samples=2000, progress_bar=False)
        sampler.run(key)
        return sampler.get_samples()
    keys = jax.random.split(jax.random.PRNGKey(seed), CHAINS)
    compiled = jax.pmap(chain).lower(keys).compile()
    started = time.perf_counter()
    draws = jax.block_until_ready(compiled(keys))
    seconds = time.perf_counter() - started
    return seconds, np.hstack([np.reshape(draws[name], (-1, start.size)) for name, start in START.items()])


def run_stan(seed):
    for name, values in ("stan.json", data), ("start.json", START):
        (folder / name).write_text(json.dumps({key: value.tolist() for key, value in values.items()}))
    command = f"./model_a sample num_warmup=500 num_samples=2500 algorithm=hmc metric=dense_e random seed={seed} " \
        "init=start.json data file=stan.json"
    started = time.perf_counter()
    chains = [subprocess.Popen([*command.split(), f"id={i + 1}", "output", f"file=chain{i}.csv"], cwd=folder,
                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for i in range(CHAINS)]
    if any([chain.wait() for chain in chains]):
        sys.exit("a chain of Stan failed")
    seconds = time.perf_counter() - started
    draws = np.vstack([np.loadtxt(folder / f"chain{i}.csv", delimiter=",", comments=("#", "lp__"))
                       for i in range(CHAINS)])
    return seconds, draws[:, -sum(start.size for start in START.values()):]


if sys.argv[2] == "gradient":
    print(time_gradient())
else:
    wall, table = {"numpyro": run_numpyro, "stan": run_stan}[sys.argv[2]](int(sys.argv[3]))
    names = [f"{name}_{i + 1}" for name, start in START.items() for i in range(start.size)]
    np.savetxt(folder / "draws.csv", table, delimiter=",", header=",".join(names), comments="")
    print(wall)
