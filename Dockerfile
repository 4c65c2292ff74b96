# ecsd and ecsctl, running as a user of their own, with all state in the volume /data.
#
#   docker build -t ecsd .
#   docker run -d --name ecsd -p 127.0.0.1:7420:7420 -v ecsd:/data ecsd
#   docker exec ecsd ecsctl room.create arena
#   docker exec ecsd ecsctl token reader '*'    # for the inspector, at http://127.0.0.1:7420/

FROM debian:bookworm-slim AS build
WORKDIR /src

# The toolchain has a layer of its own, which a change to the sources leaves alone.
# Its Node bundles the inspector into ecsd, and is no part of the image.
COPY dev ./
RUN ./dev install

# The binaries say which packages they need at run time, so no second list can fall behind.
COPY . .
RUN ./dev build \
    && install -D --strip --target-directory=/out/bin build/ecsd build/ecsctl \
    && ldd /out/bin/* | awk '/=>/ { print "*/" $1 }' | xargs dpkg-query --search \
    | cut -d: -f1 | sort -u >/out/packages

FROM debian:bookworm-slim
COPY --from=build /out/packages /tmp/packages
RUN apt-get update \
    && xargs --arg-file=/tmp/packages apt-get install --yes --no-install-recommends \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/* /tmp/packages \
    && groupadd --gid 7420 ecsd \
    && useradd --uid 7420 --gid ecsd --home-dir /data --shell /usr/sbin/nologin ecsd \
    && install --directory --owner=ecsd --group=ecsd --mode=0700 /data
COPY --from=build /out/bin/ /usr/local/bin/

# ecsctl reads ECSD_DATA too, which is how it finds the socket under `docker exec`.
ENV ECSD_DATA=/data ECSD_LISTEN=0.0.0.0:7420
USER 7420:7420
VOLUME /data
EXPOSE 7420
ENTRYPOINT ["ecsd"]
