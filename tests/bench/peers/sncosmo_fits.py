"""Times sncosmo on light curves of Foundation, offline, with the surface, filters and covariance that vela uses.

Usage: sncosmo_fits.py RELEASE_FOLDER POINTS.csv VELA_FITS.csv
"""
import gzip
import io
import os
import re
import sys
import time
import warnings

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np  # noqa: E402
import sncosmo  # noqa: E402
from astropy.io import fits  # noqa: E402
from astropy.table import Table  # noqa: E402

FLOOR, ZERO_POINT = 0.015, 27.5


def read_source(folder):
    def unpacked(name):
        return gzip.open(f"{folder}/salt2_{name}.dat.gz", "rt")

    with open(f"{folder}/SALT2.INFO") as info:
        low, high, *law = re.search(r"COLORCOR_PARAMS:(.*)", info.read())[1].split()
    keywords = {"version": 1, "min_lambda": low, "max_lambda": high}
    law += [f"Salt2ExtinctionLaw.{key} {value}" for key, value in keywords.items()]
    return sncosmo.SALT2Source(
        m0file=unpacked("template_0"), m1file=unpacked("template_1"), clfile=io.StringIO("\n".join(law)),
        cdfile=unpacked("color_dispersion"), errscalefile=unpacked("lc_dispersion_scaling"),
        lcrv00file=unpacked("lc_relative_variance_0"), lcrv11file=unpacked("lc_relative_variance_1"),
        lcrv01file=unpacked("lc_relative_covariance_01"))


def register_bands(path):
    """Gives the zero point of each band in AB."""
    zero_points = {}
    with fits.open(path) as parts:
        curves = parts["FilterTrans"].data
        for i, row in enumerate(parts["ZPoff"].data):
            if not row[0].startswith("*"):
                band = row[0].strip()[-1]
                sncosmo.register(sncosmo.Bandpass(curves.field(0), curves.field(i + 1), trim_level=1e-3), band)
                zero_points[band] = ZERO_POINT - (row[2] - row[4])
    return zero_points


def main(release, points_path, fits_path):
    warnings.simplefilter("ignore")
    source = read_source(f"{release}/3_SALT2/SALT2_B21trained_withsys/SALT2.MODEL000")
    zero_points = register_bands(f"{release}/2_CALIBRATION/SNANA_kcor/kcor_Foundation_v6_1.fits")
    model = sncosmo.Model(source, effects=[sncosmo.F99Dust()], effect_names=["mw"], effect_frames=["obs"])
    points, seconds, misses = Table.read(points_path), 0, []
    for number, ours in enumerate(Table.read(fits_path), 1):
        own = points[points["curve"] == number]
        own = own[[sncosmo.get_bandpass(band).wave_eff / (1 + ours["zHEL"]) < 7000 for band in own["BAND"]]]
        data = Table({"time": own["MJD"], "band": own["BAND"], "flux": own["FLUXCAL"],
                      "fluxerr": np.hypot(own["FLUXCALERR"], FLOOR * own["FLUXCAL"]),
                      "zp": [zero_points[band] for band in own["BAND"]], "zpsys": ["ab"] * len(own)})
        model.set(z=ours["zHEL"], mwebv=ours["MWEBV"], x1=0, c=0)
        started = time.process_time()
        _, fitted = sncosmo.fit_lc(data, model, ["t0", "x0", "x1", "c"], modelcov=True,
                                   bounds={"x1": (-5, 5), "c": (-1, 1)})
        seconds += time.process_time() - started
        misses.append(abs(fitted["c"] - ours["c"]) / ours["cERR"])
    print(f"{'the same by sncosmo ' + sncosmo.__version__:34} {1e3 * seconds / len(misses):8.3f} ms a fit; "
          f"its c differs by a median of {np.median(misses):.2f} errors")


if __name__ == "__main__":
    main(*sys.argv[1:])
