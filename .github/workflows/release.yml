# Pushing a tag such as v0.1.0 publishes the binaries and the image. The release stays a draft until all are there.
name: Release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
permissions:
  contents: read
jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  draft:
    needs: ci
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: The tag is the crate's version
        run: test "$GITHUB_REF_NAME" = "v$(cargo metadata --no-deps --format-version 1 | jq -r '.packages[] | select(.name == "reviewthread") | .version')"
      - uses: taiki-e/create-gh-release-action@v1
        with:
          draft: true
          token: ${{ github.token }}

  binaries:
    needs: draft
    strategy:
      matrix:
        include:
          # Debian 12's glibc, so that they run in the recipes' image whatever the runner has.
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-24.04, container: "rust:1.95-bookworm" }
          - { target: aarch64-unknown-linux-gnu, os: ubuntu-24.04-arm, container: "rust:1.95-bookworm" }
          - { target: x86_64-apple-darwin, os: macos-latest }
          - { target: aarch64-apple-darwin, os: macos-latest }
          - { target: x86_64-pc-windows-msvc, os: windows-latest }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    permissions:
      contents: write
    env:
      GH_REPO: ${{ github.repository }}
    steps:
      - if: matrix.container
        run: apt-get update && apt-get install --yes gh jq
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal && rustup override set 1.95
        shell: bash
      # action/install.sh and the recipes in examples/ rely on these archives' names.
      - uses: taiki-e/upload-rust-binary-action@v1
        with:
          bin: reviewthread
          target: ${{ matrix.target }}
          build-tool: cargo
          locked: true
          profile: dist
          include: LICENSE
          tar: all
          checksum: sha256
          token: ${{ github.token }}

  image:
    needs: binaries
    runs-on: ubuntu-latest
    permissions:
      contents: read
      packages: write
    steps:
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - id: names
        uses: docker/metadata-action@v5
        with:
          images: ghcr.io/${{ github.repository }}
          tags: type=semver,pattern={{version}}
      - uses: docker/setup-buildx-action@v3
      - uses: docker/build-push-action@v6
        with:
          push: true
          tags: ${{ steps.names.outputs.tags }}
          labels: ${{ steps.names.outputs.labels }}

  publish:
    needs: image
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - run: gh release edit "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft=false
        env:
          GH_TOKEN: ${{ github.token }}
