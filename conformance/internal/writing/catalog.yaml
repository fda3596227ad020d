schema: olm.package
name: kiln
defaultChannel: stable
description: Pottery
icon: {base64data: aWNvbg==, mediatype: image/png}
properties: [{type: acme.tier, value: gold}]
---
schema: olm.channel
package: kiln
name: stable
entries:
  - name: kiln.v1.0.0
  - {name: kiln.v1.1.0, replaces: kiln.v1.0.0, skips: [kiln.v0.9.0], skipRange: '<1.1.0'}
properties: [{type: olm.channel, value: {channelName: stable, priority: 1}}]
---
schema: olm.bundle
package: kiln
name: kiln.v1.0.0
properties:
  - {type: olm.package, value: {packageName: kiln, version: 1.0.0}}
  - {type: olm.bundle.object, value: {data: e30=}}
---
schema: olm.bundle
package: kiln
name: kiln.v1.1.0
image: example.test/kiln:v1.1.0
relatedImages: [{name: operator, image: 'example.test/operator:v1'}]
properties:
  - {type: olm.package, value: {packageName: kiln, version: 1.1.0, release: ''}}
  - {type: olm.gvk, value: {group: kiln.example.com, version: v1, kind: Firing}}
  - {type: olm.gvk.required, value: {group: clay.example.com, version: v1, kind: Lump}}
  - {type: olm.package.required, value: {packageName: clay, versionRange: '>=1.0.0'}}
  - {type: olm.constraint, value: {cel: {rule: 'true'}}}
  - {type: olm.channel, value: {channelName: stable, priority: 1}}
  - type: olm.csv.metadata
    value:
      annotations: {certified: 'false'}
      labels: {arch: amd64}
      description: Fires pots
      displayName: Kiln
      keywords: [pots]
      links: [{name: Home, url: 'https://example.test'}]
      maintainers: [{name: Team, email: team@example.test}]
      maturity: alpha
      minKubeVersion: 1.25.0
      provider: {name: Example}
      installModes: [{type: AllNamespaces, supported: true}]
      nativeAPIs: [{group: apps, version: v1, kind: Deployment}]
      apiServiceDefinitions: {owned: [{name: heat, group: heat.example.com, version: v1, kind: Heat, containerPort: 443}]}
      crdDescriptions:
        owned: [{name: firings.kiln.example.com, version: v1, kind: Firing, specDescriptors: [{path: cone, x-descriptors: [text], value: 6}]}]
---
schema: olm.deprecations
package: kiln
entries: [{reference: {schema: olm.bundle, name: kiln.v1.0.0}, message: It cracks.}]
---
schema: acme.note
package: kiln
name: firing
