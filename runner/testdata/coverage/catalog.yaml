schema: olm.package
name: ant
defaultChannel: stable
---
schema: olm.channel
package: ant
name: stable
entries:
- {name: ant.v1.0.0}
- {name: ant.v1.1.0, replaces: ant.v1.0.0}
---
schema: olm.channel
package: ant
name: twin
entries:
- {name: ant.v1.0.0}
- {name: ant.v1.1.0, replaces: ant.v1.0.0}
---
schema: olm.channel
package: ant
name: fast
entries:
- {name: ant.v2.0.0, skips: [ant.v1.0.0], skipRange: "<2.0.0"}
---
schema: olm.bundle
package: ant
name: ant.v1.0.0
image: registry.example.com/ant-bundle:1.0.0
properties: [{type: olm.package, value: {packageName: ant, version: 1.0.0}}]
---
schema: olm.bundle
package: ant
name: ant.v1.1.0
image: registry.example.com/ant-bundle:1.1.0
properties: [{type: olm.package, value: {packageName: ant, version: 1.1.0}}]
---
schema: olm.bundle
package: ant
name: ant.v2.0.0
image: registry.example.com/ant-bundle:2.0.0
properties: [{type: olm.package, value: {packageName: ant, version: 2.0.0}}]
