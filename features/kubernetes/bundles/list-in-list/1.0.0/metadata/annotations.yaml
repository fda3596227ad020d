annotations:
  operators.operatorframework.io.bundle.package.v1: kiln
  operators.operatorframework.io.bundle.channels.v1: stable
