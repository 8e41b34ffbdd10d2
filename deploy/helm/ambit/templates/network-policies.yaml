{{- if .Values.networkPolicy.enabled }}
{{- $server := list . "server" }}
{{- $proxy := list . "proxy" }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "ambit.name" . }}-server
  labels: {{- include "ambit.labels" $server | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "ambit.selector" $server | nindent 6 }}
  # A replica calls nobody.
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {{- include "ambit.selector" $proxy | nindent 14 }}
      ports: [{port: 50051}, {port: 9090}]
    {{- with .Values.networkPolicy.monitoring }}
    - from: {{ toJson . }}
      ports: [{port: 9090}]
    {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "ambit.name" . }}-proxy
  labels: {{- include "ambit.labels" $proxy | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "ambit.selector" $proxy | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {{- include "ambit.selector" $proxy | nindent 14 }}
      ports: [{port: 10000}]
    {{- with .Values.networkPolicy.games }}
    - from: {{ toJson . }}
      ports: [{port: 50051}]
    {{- end }}
    {{- with .Values.networkPolicy.monitoring }}
    - from: {{ toJson . }}
      ports: [{port: 8404}]
    {{- end }}
  egress:
    - to:
        - podSelector:
            matchLabels: {{- include "ambit.selector" $server | nindent 14 }}
      ports: [{port: 50051}, {port: 9090}]
    - to:
        - podSelector:
            matchLabels: {{- include "ambit.selector" $proxy | nindent 14 }}
      ports: [{port: 10000}]
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
{{- end }}
