# A hub with its dashboard, Redis, PostgreSQL and workers. docs/reference/deployment.md has the steps.
name: railbird

x-railbird: &railbird
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  environment:
    RAILBIRD_REDIS_URL: redis://:${REDIS_PASSWORD:?}@redis:6379/0
    RAILBIRD_DATABASE_URL: postgresql://railbird:${POSTGRES_PASSWORD:?}@postgres/railbird
    RAILBIRD_TOKEN: ${RAILBIRD_TOKEN:?}
  depends_on:
    redis: { condition: service_healthy }
    postgres: { condition: service_healthy }
  logging:
    driver: local # which rotates

services:
  dashboard:
    <<: *railbird
    command: [up, --workers, "0", --host, 0.0.0.0, --port, "8787"]
    ports: ["${LISTEN:-127.0.0.1}:8787:8787"]
    volumes: [hub:/data]
    stop_grace_period: 30s

  worker:
    <<: *railbird
    command: [worker, --wait]

  study:
    <<: *railbird
    command: [worker, --study, --wait]

  redis:
    image: redis:8
    user: redis
    restart: unless-stopped
    command: [sh, /deploy/start-redis.sh, --bind, 0.0.0.0]
    environment:
      REDIS_PASSWORD: ${REDIS_PASSWORD:?}
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    ports: ["${LISTEN:-127.0.0.1}:6379:6379"]
    volumes:
      - redis:/data
      - ./redis.conf:/deploy/redis.conf:ro
      - ./start-redis.sh:/deploy/start-redis.sh:ro
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 5s
      start_period: 2m

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: railbird
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      # By TCP, since the server that makes the database listens only on its socket.
      test: pg_isready --host 127.0.0.1 --username railbird
      interval: 5s
      start_period: 2m

volumes:
  hub:
  redis:
  postgres:
