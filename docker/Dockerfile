# From the top of the checkout:
#   docker build -f docker/Dockerfile -t driftrig .
#   docker build -f docker/Dockerfile -t driftrig-workshop --target workshop .

ARG BASE=debian:12-slim
# Any image with /bin/micromamba; only the workshop needs it.
ARG MICROMAMBA=mambaorg/micromamba:2

FROM ${BASE} AS build
WORKDIR /source
COPY tools/setup.sh tools/
RUN tools/setup.sh build
COPY . .
RUN make deb && docker/gather.sh build/deb/root /image

FROM ${MICROMAMBA} AS micromamba

# The server, with a shell, Terraform and the providers: it needs no network once built.
FROM ${BASE} AS workshop
ENV DRIFTRIG_CACHE=/opt/driftrig
RUN --mount=from=build,source=/source,target=/source \
    apt-get update -qq && \
    apt-get install -qq --no-install-recommends ca-certificates /source/build/driftrig_*.deb && \
    rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb && \
    useradd --uid 10001 --create-home driftrig && \
    install -d -o driftrig -g driftrig /data /opt/driftrig
USER 10001:10001
WORKDIR /home/driftrig
ENV HOME=/home/driftrig PATH=/opt/driftrig/current/bin:/usr/local/bin:/usr/bin:/bin
# `doctor` fails the build unless the tools work, and leaves the provider's schema in the cache.
RUN --mount=from=build,source=/source,target=/source \
    --mount=from=micromamba,source=/bin/micromamba,target=/usr/local/bin/micromamba \
    MAMBA_ROOT_PREFIX=/tmp/mamba /source/tools/setup.sh terraform && \
    rm -rf /tmp/mamba && \
    driftrig doctor --port 0
ENV DRIFTRIG_HOST=0.0.0.0 DRIFTRIG_DATA=/data
VOLUME /data
EXPOSE 4566
HEALTHCHECK --interval=5s --timeout=6s CMD ["driftrig", "health"]
ENTRYPOINT ["driftrig"]
CMD ["serve"]

# The server alone: the binary and its libraries, without a shell. Being last, it is the default.
FROM scratch AS server
COPY --from=build /image /
USER 10001:10001
ENV PATH=/usr/bin DRIFTRIG_HOST=0.0.0.0 DRIFTRIG_DATA=/data
VOLUME /data
EXPOSE 4566
HEALTHCHECK --interval=5s --timeout=6s CMD ["driftrig", "health"]
ENTRYPOINT ["driftrig"]
CMD ["serve"]
