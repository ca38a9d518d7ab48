# The backfill on a Ray cluster of its own, with KubeRay 1.6 or later. Build the images in docker/,
# put your registry's names for them below, then:
#
#   kubectl create secret generic ncbi --from-env-file=miner.env
#   kubectl apply -f jobs/rayjob.yaml

# The store and the caches. Every node mounts it at /data. It outlives the job.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: miner-data
spec:
  # Name a storageClassName if the default one cannot be shared, or has no file locks.
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 200Gi
---
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: miner-backfill
spec:
  entrypoint: miner run --config /opt/jobs/backfill.toml --store /data/miner-store --ray-address auto
  # Ray counts exit code 3, done in part, as a failure. A retry takes up what was left.
  backoffLimit: 2
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    rayVersion: "2.61.0"
    authOptions:
      mode: token

    # The driver runs here. It needs no GPU, and it alone talks to NCBI.
    headGroupSpec:
      rayStartParams:
        num-cpus: "0"
        disable-usage-stats: "true"
      template:
        spec:
          securityContext: &user
            runAsNonRoot: true
            runAsUser: 1000
            fsGroup: 1000
            fsGroupChangePolicy: OnRootMismatch
          volumes: &volumes
            - name: data
              persistentVolumeClaim:
                claimName: miner-data
          containers:
            - name: head
              image: ppi-miner:cpu
              envFrom:
                - secretRef:
                    name: ncbi
              volumeMounts: &mounts
                - name: data
                  mountPath: /data
              resources:
                limits: { cpu: "2", memory: 8Gi }

    workerGroupSpecs:
      - groupName: cpu
        replicas: 4
        minReplicas: 1
        maxReplicas: 32
        rayStartParams: {}
        template:
          spec:
            securityContext: *user
            volumes: *volumes
            containers:
              - name: worker
                image: ppi-miner:cpu
                volumeMounts: *mounts
                resources:
                  limits: { cpu: "8", memory: 24Gi }

      # Raise replicas to rerank on GPUs. With none, the CPU workers rerank.
      - groupName: gpu
        replicas: 0
        minReplicas: 0
        maxReplicas: 4
        rayStartParams:
          # Its cores are left to the reranker.
          num-cpus: "0"
        template:
          spec:
            securityContext: *user
            volumes: *volumes
            containers:
              - name: worker
                image: ppi-miner:cuda
                volumeMounts: *mounts
                resources:
                  limits: { cpu: "2", memory: 16Gi, nvidia.com/gpu: "1" }
