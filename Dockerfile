FROM rust:1.95-slim-bookworm AS build
WORKDIR /build
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/build/target \
    cargo build --release --locked && cp target/release/galloper /usr/local/bin/

# The binary needs only libc: its root certificates, font and tables are compiled in.
FROM debian:bookworm-slim
RUN useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin galloper \
    && install --directory --owner galloper --group galloper --mode 700 /data
COPY --from=build /usr/local/bin/galloper /usr/local/bin/
USER 10001:10001
# With no DATABASE_URL, the SQLite file is here.
WORKDIR /data
VOLUME /data
ENV GALLOPER_MONITOR=0.0.0.0:9090
EXPOSE 9090
HEALTHCHECK --interval=30s --timeout=5s --start-period=60s CMD ["galloper", "health"]
ENTRYPOINT ["galloper"]
