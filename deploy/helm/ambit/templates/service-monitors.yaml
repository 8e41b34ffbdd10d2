{{- if .Values.serviceMonitor.enabled }}
{{- range $component, $job := dict "server" "ambit" "proxy" "ambit-proxy" }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "ambit.name" $ }}-{{ $component }}
  labels:
    {{- include "ambit.labels" (list $ $component) | nindent 4 }}
    {{- with $.Values.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels: {{- include "ambit.selector" (list $ $component) | nindent 6 }}
  endpoints:
    - port: http
      interval: {{ $.Values.serviceMonitor.interval }}
      # The job names that the alert rules use.
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ $job }}}
{{- end }}
{{- end }}
