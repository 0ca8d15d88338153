FROM python:3.11-slim-bookworm AS build
WORKDIR /src
COPY pyproject.toml hatch_build.py README.md LICENSE NOTICE ./
COPY clients/js clients/js
COPY service service
RUN python -m venv /opt/gazed && /opt/gazed/bin/pip install --no-cache-dir ".[lsl]"

FROM python:3.11-slim-bookworm
COPY --from=build /opt/gazed /opt/gazed
COPY deploy/healthcheck.py /opt/gazed/healthcheck.py
RUN useradd --uid 10001 --groups video --no-create-home gazed && install -d -o gazed -g gazed -m 700 /data
USER 10001
# Beyond loopback, every call needs the token: set GAZED_TOKEN, or read the one that the log prints.
ENV PATH=/opt/gazed/bin:$PATH HOME=/tmp GAZED_HOST=0.0.0.0 GAZED_DATA_DIR=/data
VOLUME /data
EXPOSE 8420
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s CMD ["python", "/opt/gazed/healthcheck.py"]
ENTRYPOINT ["gazed"]
CMD ["serve"]
