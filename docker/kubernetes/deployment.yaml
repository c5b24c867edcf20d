# One worker a GPU. Needs the secret `phasor`: see docs/deployment.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: phasor
spec:
  replicas: 2
  strategy:
    # A new pod can start only once an old one has given up its GPU.
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  selector:
    matchLabels:
      app.kubernetes.io/name: phasor
  template:
    metadata:
      labels:
        app.kubernetes.io/name: phasor
    spec:
      terminationGracePeriodSeconds: 60 # More than PHASORD_DRAIN_SECONDS.
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: phasord
          image: phasor:cuda # Push it to your registry, and name it here.
          env:
            - {name: PHASORD_TLS_CERT, value: /secrets/server.crt}
            - {name: PHASORD_TLS_KEY, value: /secrets/server.key}
            - {name: PHASORD_TOKEN_FILE, value: /secrets/token}
            - {name: PHASORD_DRAIN_SECONDS, value: "50"}
          ports:
            - {name: grpc, containerPort: 50051}
          resources:
            requests: {cpu: "4", memory: 8Gi}
            limits: {nvidia.com/gpu: 1}
          # Kubernetes' own gRPC probes come from outside the pod, and do not speak TLS.
          startupProbe:
            exec: {command: [phasord, --check-health]}
            timeoutSeconds: 5
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            exec: {command: [phasord, --check-health]}
            timeoutSeconds: 5
            periodSeconds: 5
          livenessProbe:
            exec: {command: [phasord, --check-health]}
            timeoutSeconds: 5
            periodSeconds: 20
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: secrets, mountPath: /secrets, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: secrets
          secret: {secretName: phasor, defaultMode: 0440}
        - name: tmp
          emptyDir: {}
