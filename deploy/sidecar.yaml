# A pod whose sidecar keeps the evidence of each hang. The sidecar's image needs nothing but the static sa:
#   FROM scratch
#   COPY sa /sa
apiVersion: v1
kind: Pod
metadata:
  name: shop
spec:
  shareProcessNamespace: true
  containers:
    - name: app
      image: shop
    - name: sa
      image: sa
      command: [/sa, watch, --match, java, --dir, /evidence, --keep, "2"]
      securityContext:
        runAsUser: 0
        readOnlyRootFilesystem: true
        capabilities:
          drop: [ALL]
          add: [SYS_PTRACE, DAC_READ_SEARCH]
      resources:
        # A snapshot that does not fit in this is copied to the volume instead.
        limits: {memory: 256Mi}
      volumeMounts:
        - {name: evidence, mountPath: /evidence}
  volumes:
    # It outlasts a restart of the container, but not the pod. Use a claim for that.
    - name: evidence
      emptyDir: {}
