# Put the program `cudapick` beside this file, then:
#   docker build --build-arg TARGET="sm_89 driver=13.0" -t sum . && docker run --gpus all sum
FROM debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates g++ make python3-pip
COPY cudapick /usr/local/bin/
# No GPU is visible during a build, so the machines that will run the image are described.
ARG TARGET="sm_80 sm_90 driver=13.0"
ENV CUDAPICK_TARGET=$TARGET CUDAPICK_DATA_DIR=/opt/cudapick
# A layer of its own, so that a change to the sources fetches nothing.
RUN cudapick install --yes
WORKDIR /src
COPY Makefile sum.cu ./
RUN cudapick run -- make

FROM debian:12-slim
COPY --from=build /src/sum /usr/local/bin/
CMD ["sum"]
