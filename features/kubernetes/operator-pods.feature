Feature: The API server checks a CSV, and what OLM makes from it

  Background:
    Given a catalog "main" with bundles:
      | package | version |
      | kiln    | 1.0.0   |

  Rule: A container mounts a volume that its pod does not have

    Background:
      Given "kiln" at "1.0.0" in catalog "main" has its CSV patched with:
        """
        spec:
          install:
            spec:
              deployments:
              - name: kiln
                spec:
                  selector: {matchLabels: {app: kiln}}
                  template:
                    metadata: {labels: {app: kiln}}
                    spec:
                      containers:
                      - {name: operator, image: kiln, volumeMounts: [{name: settings, mountPath: /etc/kiln}]}
        """

    Scenario: The CSV fails
      When I subscribe to "kiln"
      Then the CSV of "kiln" at "1.0.0" has phase "Failed" with reason "InstallComponentFailed"
      And its message contains "spec.template.spec.containers[0].volumeMounts[0].name: Not found"

    @olm:v1
    Scenario: The extension is retried
      When I install extension "kiln"
      Then extension "kiln" has condition "Progressing" "True" with reason "Retrying"
      And its message contains "spec.template.spec.containers[0].volumeMounts[0].name: Not found"

  Rule: A container sets a variable twice, which a Deployment may do and a CSV may not

    Background:
      Given "kiln" at "1.0.0" in catalog "main" has its CSV patched with:
        """
        spec:
          install:
            spec:
              deployments:
              - name: kiln
                spec:
                  selector: {matchLabels: {app: kiln}}
                  template:
                    metadata: {labels: {app: kiln}}
                    spec:
                      containers:
                      - {name: operator, image: kiln, env: [{name: HEAT, value: low}, {name: HEAT, value: high}]}
        """

    Scenario: The plan cannot create the CSV
      When I subscribe to "kiln"
      Then the install plan of "kiln" has phase "Failed"
      And its message contains "error creating csv kiln.v1.0.0"
      And its message contains "env[1]: Duplicate value"

    @olm:v1
    Scenario: OLM v1 creates no CSV, and installs it
      When I install extension "kiln"
      Then "kiln" is installed at "1.0.0"

  Rule: Permissions become roles

    Scenario: A namespaced permission names a URL, and the plan fails
      Given "kiln" at "1.0.0" in catalog "main" has its CSV patched with:
        """
        spec:
          install:
            spec:
              permissions:
              - {serviceAccountName: kiln, rules: [{nonResourceURLs: [/metrics], verbs: [get]}]}
        """
      When I subscribe to "kiln"
      Then the install plan of "kiln" has phase "Failed"
      And its message contains "namespaced rules cannot apply to non-resource URLs"
