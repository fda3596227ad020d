schema: olm.channel
package: ant
name: stable
entries:
- {name: ant.v1.2.0, replaces: ant.v1.1.0}
---
schema: olm.bundle
package: ant
name: ant.v1.2.0
image: registry.example.com/ant-bundle:1.2.0
properties: [{type: olm.package, value: {packageName: ant, version: 1.2.0}}]
