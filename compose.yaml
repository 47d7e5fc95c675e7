# First `docker compose run --rm betimes init`, and then `docker compose up -d`. See docs/setup.md.
services:
  betimes:
    build: .
    restart: unless-stopped
    # Sends that are under way get 14 seconds.
    stop_grace_period: 15s
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    tmpfs: [/tmp]
    ports:
      # The dashboard has no TLS, so only this machine reaches it.
      - "127.0.0.1:7420:7420"
    volumes:
      - config:/config
      - data:/data

volumes:
  config:
  data:
