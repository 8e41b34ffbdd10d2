{{- if .Values.disruptionBudget.enabled }}
{{- range list "server" "proxy" }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "ambit.name" $ }}-{{ . }}
  labels: {{- include "ambit.labels" (list $ .) | nindent 4 }}
spec:
  maxUnavailable: {{ $.Values.disruptionBudget.maxUnavailable }}
  selector:
    matchLabels: {{- include "ambit.selector" (list $ .) | nindent 6 }}
{{- end }}
{{- end }}
