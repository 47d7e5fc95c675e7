# docs/setup.md has the steps.
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /source/target/release/betimes /usr/local/bin/
# A new volume takes its owner from these folders.
RUN useradd --uid 10001 --user-group --home-dir /data betimes \
    && install -d -m 700 -o betimes -g betimes /config /data
# The key lies with the settings, apart from the store that it seals. The built-in models go under HOME.
ENV HOME=/data \
    XDG_CONFIG_HOME=/config \
    XDG_DATA_HOME=/data \
    BETIMES_WEB__LISTEN=0.0.0.0:7420
USER 10001:10001
WORKDIR /config
VOLUME ["/config", "/data"]
EXPOSE 7420
ENTRYPOINT ["betimes"]
CMD ["run"]
