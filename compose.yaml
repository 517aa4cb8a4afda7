# Set DISCORD_TOKEN and POSTGRES_PASSWORD in .env, then: docker compose up --detach
services:
  galloper:
    build: .
    restart: unless-stopped
    env_file: .env
    environment:
      DATABASE_URL: postgres://galloper@postgres/galloper
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
      GALLOPER_MONITOR: 0.0.0.0:9090
    depends_on:
      postgres:
        condition: service_healthy
    stop_grace_period: 15s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: galloper
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - games:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, galloper]
      interval: 5s
      retries: 12
    logging:
      driver: local

volumes:
  games:
