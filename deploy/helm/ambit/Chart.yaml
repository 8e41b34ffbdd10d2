apiVersion: v2
name: ambit
description: Interest management for multiplayer games, as replicas behind HAProxy
type: application
version: 0.3.0
appVersion: 0.3.0
kubeVersion: ">=1.25.0-0"
