schema: olm.package
name: wiki
defaultChannel: stable
---
schema: olm.channel
package: wiki
name: stable
entries:
  - name: wiki.v1.0.0
---
schema: olm.bundle
package: wiki
name: wiki.v1.0.0
image: registry.example.com/wiki-bundle:1.0.0
properties:
  - type: olm.package
    value: {packageName: wiki, version: 1.0.0}
