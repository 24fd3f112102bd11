# Publishes the report to GitHub Pages: see docs/publishing.md.
name: pages
on:
  workflow_dispatch:
  push:
    branches: [main]
    paths: ["results/*.parquet"]
permissions:
  contents: read
concurrency:
  group: pages
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: make install
      - name: Report on the committed results
        if: hashFiles('results/*.parquet') != ''
        run: .venv/bin/benchmark-lasso report results/*.parquet --out site
      - name: Or run the quick suite here
        if: hashFiles('results/*.parquet') == ''
        run: .venv/bin/benchmark-lasso run --suite quick --out site
      - name: Leave out the run's working files
        run: rm -rf site/.curves
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
