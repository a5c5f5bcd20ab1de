import pytest

from onehot_kernels._quota import cpu_quota

V1 = "cpu/"


@pytest.mark.parametrize(
    ("membership", "files", "cpus"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "max 100000"}, None),
        ("0::/a/b", {"a/cpu.max": "50000 100000", "a/b/cpu.max": "400000 100000"}, 1),
        (
            "2:cpu,cpuacct:/docker/a",
            {f"{V1}cpu.cfs_quota_us": "300000", f"{V1}cpu.cfs_period_us": "100000"},
            3,
        ),
        (
            "2:cpu,cpuacct:/",
            {f"{V1}cpu.cfs_quota_us": "-1", f"{V1}cpu.cfs_period_us": "100000"},
            None,
        ),
        ("", {}, None),
    ],
)
def test_the_tightest_quota_is_found_in_either_kind_of_hierarchy(tmp_path, membership, files, cpus):
    texts = {f"sys/fs/cgroup/{name}": f"{text}\n" for name, text in files.items()}
    for name, text in (texts | {"proc/self/cgroup": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert cpu_quota(tmp_path) == cpus
