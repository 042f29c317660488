import pandas as pd
import psutil
import pytest

from gotlm_core import pipeline
from gotlm_core.cli import main
from gotlm_core.inputs.sequences import read_sequences
from gotlm_core.options import Options
from gotlm_core.progress import silent
from gotlm_core.runner import local_engine
from tests import tiny

distributed = pytest.importorskip("distributed")
NAMES = list(tiny.LOCATIONS)
FASTA = ">empty\n" + "".join(
    f">p{n}\n{tiny.relative(NAMES[n % 6], n % 5, seed=n)}\n" for n in range(400)
)


def test_a_cluster_gives_the_same_rows_though_a_worker_is_killed_midway(
    tiny_lab, monkeypatch, tmp_path
):
    from gotlm_core.cluster import cluster_engine

    monkeypatch.setattr(pipeline, "BATCH", 20)
    (fasta := tmp_path / "in.fasta").write_text(FASTA)
    predictor, records = pipeline.open_predictor(), list(read_sequences(FASTA))
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        with cluster_engine(cluster.scheduler_address, predictor, Options()) as engine:
            stream = engine(records, silent)
            tables = [next(stream), next(stream)]
            psutil.Process(cluster.workers[0].pid).kill()
            tables += stream
        remote = ["--scheduler", cluster.scheduler_address]
        assert main(["predict", str(fasta), "-o", str(tmp_path / "there.csv"), *remote]) == 0
    here = local_engine(predictor, Options())(records, silent)
    pd.testing.assert_frame_equal(pd.concat(tables), pd.concat(here), check_exact=True)
    assert main(["predict", str(fasta), "-o", str(tmp_path / "here.csv")]) == 0
    assert (tmp_path / "there.csv").read_bytes() == (tmp_path / "here.csv").read_bytes()
