# Debian, because onnxruntime has no wheel for Alpine.
FROM python:3.11-slim-trixie AS base
ENV PATH=/opt/skillengine/bin:$PATH

FROM base AS build
WORKDIR /source
COPY requirements.txt ./
RUN python -m venv /opt/skillengine \
    && /opt/skillengine/bin/pip install --no-cache-dir -r requirements.txt
COPY . ./
RUN /opt/skillengine/bin/pip install --no-cache-dir --no-deps .

FROM base
RUN useradd --uid 10001 --user-group --home-dir /var/lib/skillengine skillengine \
    && install -d -o skillengine -g skillengine -m 700 /var/lib/skillengine
COPY --from=build /opt/skillengine /opt/skillengine
ENV SKILLENGINE_DATA_DIR=/var/lib/skillengine HF_HOME=/var/lib/skillengine/huggingface
USER 10001:10001
WORKDIR /var/lib/skillengine
VOLUME /var/lib/skillengine
EXPOSE 8000
# The first start migrates and downloads a model before it listens.
HEALTHCHECK --start-period=5m --timeout=10s \
    CMD ["python", "-I", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["skillengine", "serve", "--host", "0.0.0.0"]
