FROM python:3.11-slim AS build
# `--build-arg EXTRAS=templates` leaves out the models that run on this machine.
ARG EXTRAS=local,templates
WORKDIR /source
COPY . .
RUN python -m venv /opt/talekeep \
    && /opt/talekeep/bin/pip install --no-cache-dir -c constraints.txt ".${EXTRAS:+[$EXTRAS]}"

FROM python:3.11-slim
# llama.cpp, behind the embedded model, needs OpenMP.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 talekeep
COPY --from=build /opt/talekeep /opt/talekeep
ENV PATH=/opt/talekeep/bin:$PATH \
    TALEKEEP_HOME=/home/talekeep \
    TALEKEEP_HEALTH__PORT=9464
USER talekeep
WORKDIR /home/talekeep
VOLUME /home/talekeep
# A first start may download a model.
HEALTHCHECK --interval=30s --timeout=10s --start-period=10m \
    CMD python -c "import http.client as h, sys; c = h.HTTPConnection('127.0.0.1', $TALEKEEP_HEALTH__PORT); c.request('GET', '/health'); sys.exit(c.getresponse().status != 200)"
ENTRYPOINT ["talekeep"]
CMD ["run"]
