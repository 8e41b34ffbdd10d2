# ambit-server and ambit-loadtest. From the project's root:
#   docker build -f deploy/Dockerfile -t ambit:0.3.0 .

FROM debian:bookworm-slim AS build
WORKDIR /src
COPY scripts/packages.sh scripts/
RUN scripts/packages.sh build
COPY . .
ARG BUILD_TYPE=Release
RUN cmake -S . -B /build -G Ninja -DCMAKE_BUILD_TYPE=$BUILD_TYPE -DAMBIT_BUILD_TESTS=OFF \
 && cmake --build /build --parallel "$(nproc)" --target ambit-server ambit-loadtest \
 && install -D --strip -t /out/bin /build/bin/ambit-server /build/bin/ambit-loadtest
# The packages that hold the libraries which the two programs link.
RUN objdump -p /out/bin/* | awk '$1 == "NEEDED" { print "*-linux-gnu*/" $2 }' \
  | xargs dpkg-query --search | cut -d: -f1 | sort -u >/out/packages \
 && test -s /out/packages

FROM debian:bookworm-slim
COPY --from=build /out/packages /usr/local/share/ambit/packages
RUN apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive xargs -a /usr/local/share/ambit/packages \
    apt-get install -y -qq --no-install-recommends ca-certificates \
 && apt-get clean && rm -rf /var/lib/apt/lists/*
COPY --from=build /out/bin/ /usr/local/bin/

# A number, because Kubernetes cannot check runAsNonRoot against a name.
USER 65532:65532
# This is beyond loopback, so the server starts only with credentials or --allow_unauthenticated.
ENV AMBIT_LISTEN=0.0.0.0:50051 AMBIT_HTTP_LISTEN=0.0.0.0:9090
EXPOSE 50051 9090
HEALTHCHECK --interval=10s --timeout=5s CMD ambit-server --probe="$AMBIT_HTTP_LISTEN"
ENTRYPOINT ["ambit-server"]
