# Publishes the site to GitHub Pages on each push to main, and the downloads to a release on each version tag.
name: Publish

on:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/customer-equity
          key: tools-${{ hashFiles('scripts/setup') }}
      - run: scripts/build
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist
      - run: |
          mkdir downloads
          cp dist/customer-equity.html downloads
          (cd dist && zip -r ../downloads/customer-equity-site.zip .)
          npm pack ./pkg --pack-destination downloads
      - uses: actions/upload-artifact@v4
        with:
          name: downloads
          path: downloads

  pages:
    if: github.ref_type == 'branch'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    concurrency: pages
    steps:
      - uses: actions/deploy-pages@v4

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: downloads
      - run: gh release create "$GITHUB_REF_NAME" ./* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
