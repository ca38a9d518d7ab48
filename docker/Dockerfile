# From the repository's root:
#
#   docker build -f docker/Dockerfile --target cpu -t ppi-miner:cpu .
#   docker build -f docker/Dockerfile --target cuda -t ppi-miner:cuda .
#
# Ray wants one Python version on all nodes, so the images differ only in their build of torch.

FROM python:3.11-slim-trixie AS base
ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore
# KubeRay's health probes call wget. Debian withdraws old versions, so a pin would break the build.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends wget \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home miner \
    && install --directory --owner miner --group miner /data
COPY requirements.lock docker/ray-default.lock /opt/locks/
ENV PIP_CONSTRAINT="/opt/locks/requirements.lock /opt/locks/ray-default.lock" \
    MINER_CACHE=/data/cache/miner \
    HF_HOME=/data/cache/huggingface \
    RAY_USAGE_STATS_ENABLED=0
COPY jobs/*.toml /opt/jobs/
VOLUME /data
WORKDIR /data
CMD ["miner", "--help"]

# Only torch itself comes from PyTorch's index, which may lack the locked versions of what it needs.
# The versions are in PIP_CONSTRAINT, where hadolint does not look.

FROM base AS cuda
# The CUDA libraries come as wheels. Triton, which torch calls for some operators, needs a compiler.
# hadolint ignore=DL3008,DL3013
RUN apt-get update \
    && apt-get install --yes --no-install-recommends gcc libc6-dev \
    && rm -rf /var/lib/apt/lists/* \
    && pip install --no-deps --index-url https://download.pytorch.org/whl/cu130 torch
# hadolint ignore=DL3013
RUN --mount=target=/src pip install /src "ray[default]"
USER 1000

FROM base AS cpu
# hadolint ignore=DL3013
RUN pip install --no-deps --index-url https://download.pytorch.org/whl/cpu torch
# hadolint ignore=DL3013
RUN --mount=target=/src pip install /src "ray[default]"
USER 1000
