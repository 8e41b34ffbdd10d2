# An Agones fleet in which each game server has an Ambit of its own, on a Unix socket.
# Replace both images. Needs Kubernetes 1.29 or later.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: game
spec:
  replicas: 2
  template:
    spec:
      container: game
      ports:
        - name: default
          containerPort: 7777
      template:
        spec:
          # One user for both containers, so that the game may open the socket.
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            runAsGroup: 65532
            seccompProfile: {type: RuntimeDefault}
          volumes:
            - name: ambit
              emptyDir: {medium: Memory, sizeLimit: 1Mi}
          # As a restartable init container, Ambit starts before the game and stops after it.
          initContainers:
            - name: ambit
              image: ambit:0.3.0
              restartPolicy: Always
              args:
                - --listen=unix:/run/ambit/ambit.sock
                - --http_listen=0.0.0.0:9090
                - --threads=1
                - --drain_timeout=0s
              startupProbe:
                httpGet: {path: /readyz, port: 9090}
                periodSeconds: 1
                failureThreshold: 30
              livenessProbe:
                httpGet: {path: /healthz, port: 9090}
                timeoutSeconds: 5
              resources:
                requests: {cpu: 250m, memory: 256Mi}
                limits: {memory: 256Mi}
              securityContext: &confined
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts: &socket
                - {name: ambit, mountPath: /run/ambit}
          containers:
            - name: game
              image: your-game-server:1.0
              # For the game to pass to OpenRemote.
              env:
                - {name: AMBIT_ADDRESS, value: "unix:/run/ambit/ambit.sock"}
              securityContext: *confined
              volumeMounts: *socket
