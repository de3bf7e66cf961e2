id: canisterworm-2026-03
title: CanisterWorm spreads a backdoor through npm
date: "2026-03-20"
severity: critical
summary: >-
  This worm followed the Trivy compromise. It installs a backdoor, collects npm tokens and uses them to
  publish itself in the victim's packages.
remediation:
  - >-
    Take any machine that installed it off the network and plan to rebuild it. Removing the package does not
    undo what it ran.
  - >-
    From a clean machine, rotate your npm tokens first, then every other secret on the affected one.
  - >-
    Check the packages that you publish for releases that you did not make.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases: {}
references:
  - https://research.jfrog.com/post/canister-worm/
  - https://www.stepsecurity.io/blog/canisterworm-how-a-self-propagating-npm-worm-is-spreading-backdoors-across-the-ecosystem
indicators: []
packages:
  npm:
    "@airtm/uuid-base32": ["1.0.2"]
    "@emilgroup/account-sdk": ["1.41.1", "1.41.2"]
    "@emilgroup/account-sdk-node": ["1.40.1", "1.40.2"]
    "@emilgroup/accounting-sdk": ["1.27.1", "1.27.2", "1.27.3"]
    "@emilgroup/accounting-sdk-node": ["1.26.1", "1.26.2"]
    "@emilgroup/api-documentation": ["1.19.1", "1.19.2"]
    "@emilgroup/auth-sdk": ["1.25.1", "1.25.2"]
    "@emilgroup/auth-sdk-node": ["1.21.1", "1.21.2"]
    "@emilgroup/billing-sdk": ["1.56.1", "1.56.2"]
    "@emilgroup/billing-sdk-node": ["1.57.1", "1.57.2"]
    "@emilgroup/changelog-sdk-node": ["1.0.2", "1.0.3"]
    "@emilgroup/claim-sdk": ["1.41.1", "1.41.2"]
    "@emilgroup/claim-sdk-node": ["1.39.1", "1.39.2"]
    "@emilgroup/commission-sdk": ["1.0.1", "1.0.2", "1.0.3"]
    "@emilgroup/commission-sdk-node": ["1.0.1", "1.0.2", "1.0.3"]
    "@emilgroup/customer-sdk": ["1.54.1", "1.54.2", "1.54.3", "1.54.4", "1.54.5"]
    "@emilgroup/customer-sdk-node": ["1.55.1", "1.55.2"]
    "@emilgroup/discount-sdk": ["1.5.1", "1.5.2", "1.5.3"]
    "@emilgroup/discount-sdk-node": ["1.5.1", "1.5.2"]
    "@emilgroup/document-sdk": ["1.45.1", "1.45.2"]
    "@emilgroup/document-sdk-node": ["1.43.1", "1.43.2", "1.43.3", "1.43.4", "1.43.5", "1.43.6"]
    "@emilgroup/document-uploader": ["0.0.10", "0.0.11", "0.0.12"]
    "@emilgroup/docxtemplater-util": ["1.1.2", "1.1.3", "1.1.4"]
    "@emilgroup/gdv-sdk": ["2.6.1", "2.6.2"]
    "@emilgroup/gdv-sdk-node": ["2.6.1", "2.6.2", "2.6.3"]
    "@emilgroup/insurance-sdk": ["1.97.1", "1.97.2", "1.97.3", "1.97.4", "1.97.5", "1.97.6"]
    "@emilgroup/insurance-sdk-node": ["1.95.1", "1.95.2"]
    "@emilgroup/notification-sdk-node": ["1.4.1", "1.4.2"]
    "@emilgroup/numbergenerator-sdk-node": ["1.3.1", "1.3.2", "1.3.3"]
    "@emilgroup/partner-portal-sdk": ["1.1.1", "1.1.2", "1.1.3"]
    "@emilgroup/partner-portal-sdk-node": ["1.1.1", "1.1.2"]
    "@emilgroup/partner-sdk": ["1.19.1", "1.19.2", "1.19.3"]
    "@emilgroup/partner-sdk-node": ["1.19.1", "1.19.2"]
    "@emilgroup/payment-sdk": ["1.15.1", "1.15.2"]
    "@emilgroup/payment-sdk-node": ["1.23.1", "1.23.2"]
    "@emilgroup/process-manager-sdk": ["1.4.1", "1.4.2"]
    "@emilgroup/process-manager-sdk-node": ["1.13.1", "1.13.2"]
    "@emilgroup/public-api-sdk": ["1.33.1", "1.33.2"]
    "@emilgroup/public-api-sdk-node": ["1.35.1", "1.35.2"]
    "@emilgroup/setting-sdk": ["0.2.1", "0.2.2", "0.2.3"]
    "@emilgroup/setting-sdk-node": ["0.2.1", "0.2.2", "0.2.3"]
    "@emilgroup/task-sdk": ["1.0.2", "1.0.3", "1.0.4"]
    "@emilgroup/task-sdk-node": ["1.0.2", "1.0.3", "1.0.4"]
    "@emilgroup/tenant-sdk": ["1.34.1", "1.34.2"]
    "@emilgroup/tenant-sdk-node": ["1.33.1", "1.33.2"]
    "@emilgroup/translation-sdk-node": ["1.1.1", "1.1.2"]
    "@leafnoise/mirage": ["2.0.3"]
    "@opengov/form-builder": ["0.12.3"]
    "@opengov/form-renderer": ["0.2.20"]
    "@opengov/form-utils": ["0.7.2"]
    "@opengov/ppf-backend-types": ["1.141.2"]
    "@opengov/ppf-eslint-config": ["0.1.11"]
    "@opengov/qa-record-types-api": ["1.0.3"]
    "@pypestream/floating-ui-dom": ["2.15.1"]
    "@teale.io/eslint-config": ["1.8.9", "1.8.10", "1.8.11", "1.8.12", "1.8.13", "1.8.14", "1.8.15", "1.8.16"]
    "@virtahealth/substrate-root": ["1.0.1"]
    "babel-plugin-react-pure-component": ["0.1.6"]
    "cit-playwright-tests": ["1.0.1"]
    "eslint-config-ppf": ["0.128.2"]
    "eslint-config-service-users": ["0.0.3"]
    "jest-preset-ppf": ["0.0.2"]
    "opengov-k6-core": ["1.0.2"]
    "react-autolink-text": ["2.0.1"]
    "react-leaflet-cluster-layer": ["0.0.4"]
    "react-leaflet-heatmap-layer": ["2.0.1"]
    "react-leaflet-marker-layer": ["0.1.5"]
