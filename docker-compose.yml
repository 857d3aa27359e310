# See docs/operation.md. Every published port is on this machine's loopback.
name: talekeep

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # Rotated.

services:
  talekeep:
    <<: *service
    build: .
    init: true
    env_file:
      - path: .env
        required: false
    environment:
      TALEKEEP_HOME: /home/talekeep
      TALEKEEP_HEALTH__HOST: 0.0.0.0
      TALEKEEP_HEALTH__PORT: 9464
    ports:
      - 127.0.0.1:9464:9464
    volumes:
      - home:/home/talekeep
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 20s
    depends_on:
      postgres:
        condition: service_healthy
        required: false

  napcat:
    <<: *service
    profiles: [napcat]
    image: mlikiowa/napcat-docker:latest
    environment:
      NAPCAT_UID: 1000
      NAPCAT_GID: 1000
      ACCOUNT: ${NAPCAT_ACCOUNT:-} # Without the bot's QQ number, each start waits for a sign-in.
    mac_address: "02:42:7a:1e:6b:01" # Docker would give it a new one, as if it were another device.
    ports:
      - 127.0.0.1:6099:6099 # Its web page. The token is in `docker compose logs napcat`.
    volumes:
      - napcat-config:/app/napcat/config
      - napcat-qq:/app/.config/QQ

  postgres:
    <<: *service
    profiles: [postgres]
    image: postgres:17
    environment:
      POSTGRES_USER: talekeep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-} # It will not start without one.
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, talekeep]
      interval: 5s
      retries: 12

volumes:
  home:
  napcat-config:
  napcat-qq:
  postgres:
