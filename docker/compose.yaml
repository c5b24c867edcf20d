# A GPU worker on this host's port 50051, with TLS and a token. From the project's root:
#   phasor credentials secrets
#   PHASOR_USER=$(id -u) docker compose -f docker/compose.yaml up --build
name: phasor

services:
  phasord:
    image: phasor:cuda
    build:
      context: ..
      dockerfile: docker/Dockerfile
      target: cuda
    runtime: nvidia
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]
    ports:
      - 127.0.0.1:50051:50051
    # The credentials are private to their owner, so the worker runs as that user.
    user: ${PHASOR_USER:?set it to the ID of the user who owns the credentials}
    environment:
      PHASORD_TLS_CERT: /run/secrets/certificate
      PHASORD_TLS_KEY: /run/secrets/key
      PHASORD_TOKEN_FILE: /run/secrets/token
      PHASORD_DRAIN_SECONDS: 25
    secrets: [certificate, key, token]
    stop_grace_period: 30s
    restart: unless-stopped
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]

secrets:
  certificate:
    file: ../secrets/server.crt
  key:
    file: ../secrets/server.key
  token:
    file: ../secrets/token
