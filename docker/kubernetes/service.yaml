# Headless, so that the name resolves to every ready worker and the SDK balances among them. Behind
# a cluster IP, each connection would stay with one worker, and a handle could reach the wrong one.
apiVersion: v1
kind: Service
metadata:
  name: phasor
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: phasor
  ports:
    - name: grpc
      port: 50051
