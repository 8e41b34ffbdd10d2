# Chart values with every option on.
image: {tag: 1}
imagePullSecrets: [{name: registry}]
nodeSelector: {pool: ambit}
tolerations: [{key: dedicated, operator: Exists}]
flags:
  max_pairs: 50000000
  world_idle_timeout: 2m
tokens: {secretName: ambit-tokens}
tls: {secretName: ambit-tls, mutual: true}
proxy: {replicas: 3}
serviceMonitor:
  enabled: true
  labels: {release: prometheus}
