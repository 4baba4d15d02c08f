"""A one-node Ray cluster that keeps to loopback. It prints its address, and lasts until its input is closed."""

import sys

import ray
from ray._private.node import Node

# The dashboard's process asks cloud metadata addresses where it is, even with usage reports off. Tasks do not need it.
Node.start_api_server = lambda *arguments, **options: None

cluster = ray.init(
    num_cpus=1, num_gpus=0, include_dashboard=False, object_store_memory=100_000_000, _node_ip_address="127.0.0.1"
)
print(cluster.address_info["gcs_address"], flush=True)
sys.stdin.read()
ray.shutdown()
