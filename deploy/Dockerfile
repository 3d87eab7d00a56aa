# The hub and the workers. Build it from the project's root.
FROM python:3.13-slim

WORKDIR /source
COPY pyproject.toml requirements.lock README.md LICENSE NOTICE.md ./
COPY glyphs glyphs
COPY pipeline pipeline
COPY workers workers
COPY railbird railbird
RUN pip install --no-cache-dir --constraint requirements.lock ".[postgres]" \
    && useradd --system --create-home --home-dir /data railbird

USER railbird
WORKDIR /data
ENV RAILBIRD_HOME=/data
ENTRYPOINT ["railbird"]
CMD ["--help"]
