"""Measures how many physical laws the program fit recovers with its default flags.

    python3 eql/internal/feynman/feynman.py [--noise 0.01] FIT LAWS.jsonl RESULTS.jsonl [NAME...]

FIT is the built program. Each line of LAWS holds a name, a formula and the range of
each input. A law gets 1,000 uniform rows, and Gaussian noise whose deviation is the
given share of the target's root mean square. Results are appended as they come, and
a law that is in RESULTS already is not run again. It needs NumPy, SciPy and SymPy.

A formula counts as the law if SymPy reduces their difference to zero. Before that,
its overall factor and its decimal coefficients may each move by up to five standard
errors, and at most a tenth. Powers may not move, and no term may vanish.
"""

import argparse
import json
import os
import resource
import signal
import statistics
import subprocess
import zlib

import numpy as np
import sympy
from scipy.optimize import least_squares

ROWS, CPU_SECONDS, PROOF_SECONDS = 1000, 60, 20


def parse(law):
    symbols = [sympy.Symbol(name, positive=True) for name in law["ranges"]]
    names = {s.name: s for s in symbols} | {"arcsin": sympy.asin, "arccos": sympy.acos, "ln": sympy.log}
    return symbols, sympy.sympify(law["formula"], locals=names)


def run_fit(program, names, x, y):
    """Returns the program's answer, which is None if it ran out of time, and its CPU seconds."""
    table = "\n".join([",".join(names + ["target"])] + [",".join(map(repr, row)) for row in np.c_[x.T, y].tolist()])
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([program, "-json", "-target", "target", "-"], input=table,
                          stdout=subprocess.PIPE, text=True, check=False,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS)))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return json.loads(done.stdout) if done.returncode == 0 else None, seconds


def with_unknowns(e, unknowns):
    """Replaces each decimal coefficient of e by a symbol, and records its value."""
    if e.is_Float:
        symbol = sympy.Dummy()
        unknowns[symbol] = float(e)
        return symbol
    if e.is_Pow and e.exp.is_Number:
        return with_unknowns(e.base, unknowns) ** sympy.Rational(str(e.exp))
    return e.func(*[with_unknowns(a, unknowns) for a in e.args]) if e.args else e


def closed_form(value):
    for root in (1, 2, 3, 5, 6):
        for half_power in (0, 2, -2, 4, -4, 1, -1, 6, -6):
            unit = sympy.sqrt(root) * sympy.pi ** sympy.Rational(half_power, 2)
            ratio = sympy.Rational(value / float(unit)).limit_denominator(1000)
            if abs(float(ratio * unit) - value) <= 1e-9 * abs(value):
                return ratio * unit
    return sympy.Float(value)


def adjusted(found, symbols, x, truth, deviation):
    """Returns found with the constants that make it the law on these rows, if it may have them."""
    unknowns = {}
    number, rest = found.as_independent(*symbols, as_Add=False)
    e = with_unknowns(sympy.Float(number.evalf(17)), unknowns) * with_unknowns(rest, unknowns)
    f, start = sympy.lambdify([symbols, list(unknowns)], e), np.array(list(unknowns.values()))
    miss = lambda scales: np.nan_to_num(f(x, start * scales) - truth, nan=1e50) / np.sqrt(np.mean(truth**2))
    fitted = least_squares(miss, np.ones(len(start)), xtol=1e-15, ftol=1e-15, gtol=1e-15, max_nfev=30)
    errors = deviation * np.sqrt(np.abs(np.diag(np.linalg.pinv(fitted.jac.T @ fitted.jac))))
    if np.abs(fitted.fun).max() > 1e-10 or np.any(np.abs(fitted.x - 1) > np.minimum(5 * errors + 1e-9, 0.1)):
        return None
    return e.xreplace({u: closed_form(v) for u, v in zip(unknowns, start * fitted.x)})


def proven_equal(a, b):
    def give_up(*_):
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, PROOF_SECONDS)
    try:
        # The two agree on the rows, so equal squares mean equal values, and equal roots on the law's domain.
        return a == b or any(reduce(d) == 0 for reduce in (sympy.cancel, sympy.simplify, lambda d: sympy.simplify(
            d.rewrite(sympy.exp).expand())) for d in (a - b, a**2 - b**2))
    except TimeoutError:
        return False
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def measure(law, args):
    symbols, formula = parse(law)
    rng = np.random.default_rng([zlib.crc32(law["name"].encode()), args.seed])
    x = np.array([rng.uniform(lo, hi, ROWS) for lo, hi in law["ranges"].values()])
    truth = sympy.lambdify([symbols], formula)(x)
    y = truth + args.noise * np.sqrt(np.mean(truth**2)) * rng.standard_normal(ROWS)
    answer, seconds = run_fit(args.fit, list(law["ranges"]), x, y)
    result = {"name": law["name"], "seconds": round(seconds, 3), "recovered": False, "verdict": "none", "formula": ""}
    if answer:
        found = sympy.sympify(answer["sympy"])
        found = found.xreplace({s: sympy.Symbol(s.name, positive=True) for s in found.free_symbols})
        plausible = answer["validation_rmse"] <= (2 * args.noise + 1e-8) * np.sqrt(np.mean(truth**2))
        same = adjusted(found, symbols, x, truth, args.noise) if plausible and found != 0 else None
        result |= {"same_values": same is not None, "recovered": same is not None and proven_equal(same, formula),
                   "verdict": answer["verdict"], "formula": answer["formula"]}
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--noise", type=float, default=0)
    parser.add_argument("--seed", type=int, default=0, help="of the rows and their noise")
    for name in ("fit", "laws", "results"):
        parser.add_argument(name)
    parser.add_argument("names", nargs="*")
    args = parser.parse_args()
    np.seterr(all="ignore")
    results = [json.loads(line) for line in open(args.results)] if os.path.exists(args.results) else []
    for law in map(json.loads, open(args.laws)):
        if (args.names and law["name"] not in args.names) or any(r["name"] == law["name"] for r in results):
            continue
        r = measure(law, args)
        results.append(r)
        with open(args.results, "a") as out:
            print(json.dumps(r), file=out)
        mark = "law" if r["recovered"] else "unproven" if r.get("same_values") else "MISSED"
        print(f"{r['name']:10} {mark:8} {r['seconds']:6.2f} s  {r['verdict']:11} {r['formula']}", flush=True)
    right, wrong = [r for r in results if r["recovered"]], [r for r in results if not r["recovered"]]
    print(f"{len(right)} of {len(results)} recovered, in a median of",
          f"{statistics.median([r['seconds'] for r in right] or [0]):.2f} CPU-seconds;",
          f"the longest run took {max(r['seconds'] for r in results):.1f}.",
          f"{sum(r['verdict'] == 'exact' for r in wrong)} of the {len(wrong)} others were called exact.")


main()
