{{- $name := include "ambit.name" . }}
{{- $proxy := list . "proxy" }}
# What games connect to.
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "ambit.labels" $proxy | nindent 4 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "ambit.selector" $proxy | nindent 4 }}
  ports:
    - {name: grpc, port: {{ .Values.service.port }}, targetPort: grpc}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-proxy
  labels: {{- include "ambit.labels" $proxy | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- include "ambit.selector" $proxy | nindent 4 }}
  ports:
    - {name: http, port: 8404}
{{- range until (int .Values.proxy.replicas) }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-proxy-{{ . }}
  labels: {{- include "ambit.labels" $proxy | nindent 4 }}
spec:
  publishNotReadyAddresses: true
  selector:
    statefulset.kubernetes.io/pod-name: {{ $name }}-proxy-{{ . }}
  ports:
    - {name: peers, port: 10000}
{{- end }}
