{{- if not (or .Values.tokens.secretName .Values.tls.mutual .Values.allowUnauthenticated) }}
{{- fail "whoever can call Ambit can read every position: set tokens.secretName, tls.mutual or allowUnauthenticated" }}
{{- end }}
{{- if and .Values.tls.mutual (not .Values.tls.secretName) }}
{{- fail "tls.mutual needs tls.secretName" }}
{{- end }}
{{- if gt (int .Values.replicas) (int .Values.maxReplicas) }}
{{- fail "replicas is more than maxReplicas" }}
{{- end }}
{{- if or (lt (int .Values.replicas) 1) (lt (int .Values.proxy.replicas) 1) }}
{{- fail "replicas and proxy.replicas must be at least 1" }}
{{- end }}
{{- range list "listen" "http_listen" "drain_timeout" }}
{{- if hasKey $.Values.flags . }}
{{- fail (printf "the chart sets flags.%s itself; see service.port and drainSeconds" .) }}
{{- end }}
{{- end }}
