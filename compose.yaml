# docs/docker.md has the first start, and the settings that go into .env.
name: skillengine

services:
  app:
    build: .
    command: skillengine serve --host 0.0.0.0 --workers ${WORKERS:-2}
    env_file: .env
    environment:
      DATABASE_URL: postgresql://skillengine@db:5432/skillengine
      # Apart from the URL, where some characters would have to be escaped.
      PGPASSWORD: ${POSTGRES_PASSWORD:?put it in .env, as docs/docker.md shows}
      SKILLENGINE_SECRET_KEY: ${SKILLENGINE_SECRET_KEY:?put it in .env, as docs/docker.md shows}
    ports:
      - 127.0.0.1:${PORT:-8000}:8000
    volumes:
      - data:/var/lib/skillengine
    depends_on:
      db: {condition: service_healthy}
    restart: unless-stopped
    stop_grace_period: 80s  # turns in flight get 70
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging: {driver: local}  # which rotates

  db:
    image: postgres:17
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env, as docs/docker.md shows}
    configs:
      - {source: database, target: /docker-entrypoint-initdb.d/skillengine.sql}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, on which the server that runs the first set-up does not listen.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
      interval: 5s
      start_period: 1m
    restart: unless-stopped
    shm_size: 256mb
    logging: {driver: local}

configs:
  database:  # so that the application is no superuser
    content: |
      \getenv password POSTGRES_PASSWORD
      CREATE ROLE skillengine LOGIN PASSWORD :'password';
      CREATE DATABASE skillengine OWNER skillengine ENCODING 'UTF8' TEMPLATE template0;

volumes:
  data:
  database:
