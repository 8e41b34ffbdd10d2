global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yaml

scrape_configs:
  - job_name: ambit
    static_configs:
      - targets: ["ambit-0:9090", "ambit-1:9090"]
  - job_name: ambit-proxy
    static_configs:
      - targets: ["proxy:8404"]
