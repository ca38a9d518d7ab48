# A Ray head and its workers on one machine. From this folder:
#
#   (umask 077; echo "RAY_AUTH_TOKEN=$(openssl rand -hex 32)" >> .env)
#   docker compose up --build --wait
#   docker compose exec head miner run --config /opt/jobs/nightly.toml --ray-address auto
#
# Ray runs any code that it is sent, so no port is published.

name: ppi-miner

x-node: &node
  build: &build
    context: ..
    dockerfile: docker/Dockerfile
    target: cpu
  init: true
  # Ray's object store lives in /dev/shm, which is 64 MB by default.
  shm_size: 3gb
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["data:/data"]
  environment: &environment
    RAY_AUTH_TOKEN: ${RAY_AUTH_TOKEN:?put a random secret in docker/.env}
    RAY_USAGE_STATS_ENABLED: "0"

x-worker: &worker
  <<: *node
  depends_on:
    head:
      condition: service_healthy
  restart: on-failure

services:
  # The driver runs here, and it alone talks to NCBI.
  head:
    <<: *node
    command: >-
      ray start --block --head --port=6379 --num-cpus=0 --include-dashboard=false
      --object-store-memory=2000000000
    environment:
      <<: *environment
      NCBI_API_KEY: ${NCBI_API_KEY:-}
      NCBI_EMAIL: ${NCBI_EMAIL:-}
    healthcheck:
      test: [CMD, ray, health-check]
      interval: 15s
      start_period: 60s

  # It takes every core that it sees. To run several, give each a `cpus:` limit.
  worker:
    <<: *worker
    command: ray start --block --address=head:6379 --object-store-memory=2000000000

  # With `docker compose --profile gpu up`.
  gpu-worker:
    <<: *worker
    profiles: [gpu]
    build:
      <<: *build
      target: cuda
    command: ray start --block --address=head:6379 --num-cpus=0 --object-store-memory=2000000000
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: all, capabilities: [gpu] }

volumes:
  data:
