# Objects that use the fields which real bundles seldom do. The judge mutates every value in them.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: containers
  labels: {app: kiln}
  annotations: {example.com/note: text}
spec:
  replicas: 2
  minReadySeconds: 5
  progressDeadlineSeconds: 60
  revisionHistoryLimit: 1
  selector:
    matchLabels: {app: kiln}
    matchExpressions: [{key: tier, operator: In, values: [control]}]
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 50%}}
  template:
    metadata:
      labels: {app: kiln, tier: control}
      annotations: {controller.kubernetes.io/pod-deletion-cost: "10"}
    spec:
      serviceAccountName: kiln
      restartPolicy: Always
      terminationGracePeriodSeconds: 10
      initContainers:
      - {name: prepare, image: prepare}
      - name: sidecar
        image: sidecar
        restartPolicy: Always
        startupProbe: {grpc: {port: 9000}, successThreshold: 1}
      containers:
      - name: operator
        image: operator
        imagePullPolicy: IfNotPresent
        terminationMessagePolicy: FallbackToLogsOnError
        ports:
        - {name: metrics, containerPort: 8080, hostPort: 8080, protocol: TCP}
        env:
        - {name: PLAIN, value: text}
        - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
        - {name: TARGETS, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['olm.targetNamespaces']"}}}
        - {name: CPUS, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
        - {name: MODE, valueFrom: {configMapKeyRef: {name: settings, key: mode}}}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: access, key: token}}}
        envFrom:
        - {prefix: KILN_, configMapRef: {name: settings}}
        - secretRef: {name: access}
        resources:
          limits: {cpu: 1, memory: 128Mi, example.com/burner: 1, hugepages-2Mi: 4Mi}
          requests: {cpu: 1, memory: 64Mi, example.com/burner: 1}
          claims: [{name: burner, request: hot}]
        resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
        livenessProbe:
          httpGet: {path: /healthz, port: metrics, scheme: HTTP, httpHeaders: [{name: Accept, value: text}]}
          initialDelaySeconds: 1
          periodSeconds: 10
          successThreshold: 1
          terminationGracePeriodSeconds: 5
        readinessProbe: {tcpSocket: {port: 8080}, timeoutSeconds: 1, failureThreshold: 3}
        lifecycle:
          postStart: {exec: {command: [warm]}}
          preStop: {sleep: {seconds: 10}}
        securityContext:
          runAsUser: 1000
          runAsGroup: 1000
          privileged: false
          allowPrivilegeEscalation: false
          procMount: Default
          capabilities: {drop: [ALL]}
          seccompProfile: {type: Localhost, localhostProfile: kiln.json}
          appArmorProfile: {type: Localhost, localhostProfile: kiln}
      resourceClaims: [{name: burner, resourceClaimName: burner}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: volumes}
spec:
  selector: {matchLabels: {app: kiln}}
  strategy: {type: Recreate}
  template:
    metadata: {labels: {app: kiln}}
    spec:
      containers:
      - name: operator
        image: operator
        volumeMounts:
        - {name: scratch, mountPath: /scratch, subPath: today}
        - {name: host, mountPath: /host, readOnly: true, recursiveReadOnly: Enabled, mountPropagation: None}
        volumeDevices: [{name: disk, devicePath: /dev/disk}]
      volumes:
      - {name: scratch, emptyDir: {sizeLimit: 1}}
      - {name: host, hostPath: {path: /var/run, type: Directory}}
      - {name: disk, persistentVolumeClaim: {claimName: disk}}
      - {name: share, nfs: {server: files, path: /share}}
      - {name: certificate, secret: {secretName: tls, defaultMode: 420, items: [{key: tls.crt, path: tls.crt, mode: 256}]}}
      - {name: settings, configMap: {name: settings}}
      - name: facts
        downwardAPI:
          items:
          - {path: labels, fieldRef: {fieldPath: metadata.labels}}
          - {path: memory, resourceFieldRef: {containerName: operator, resource: limits.memory, divisor: 1Mi}}
      - name: mixed
        projected:
          sources:
          - serviceAccountToken: {path: token, expirationSeconds: 3600}
          - configMap: {name: roots, items: [{key: ca.crt, path: ca.crt}]}
      - {name: vault, csi: {driver: secrets.example.com, nodePublishSecretRef: {name: vault}}}
      - name: cache
        ephemeral:
          volumeClaimTemplate:
            spec: {accessModes: [ReadWriteOnce], storageClassName: fast, volumeMode: Filesystem, resources: {requests: {storage: 1}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: placement}
spec:
  selector: {matchLabels: {app: kiln}}
  template:
    metadata: {labels: {app: kiln}}
    spec:
      containers:
      - {name: operator, image: operator, ports: [{containerPort: 80, hostPort: 80}], resources: {limits: {cpu: 2}, requests: {cpu: 1}}}
      resources: {limits: {cpu: 2}, requests: {cpu: 1}}
      hostNetwork: true
      hostUsers: true
      hostname: kiln
      subdomain: pottery
      os: {name: linux}
      priorityClassName: high
      preemptionPolicy: Never
      runtimeClassName: sandbox
      nodeSelector: {kubernetes.io/os: linux}
      dnsPolicy: None
      dnsConfig: {nameservers: [192.0.2.1], searches: [example.com], options: [{name: ndots}]}
      hostAliases: [{ip: 192.0.2.2, hostnames: [kiln.example.com]}]
      readinessGates: [{conditionType: example.com/warm}]
      schedulingGates: [{name: example.com/quota}]
      securityContext:
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        supplementalGroups: [5]
        supplementalGroupsPolicy: Strict
        seccompProfile: {type: RuntimeDefault}
        sysctls: [{name: kernel.shmmax, value: "1"}]
      tolerations:
      - {key: hot, operator: Equal, value: very, effect: NoExecute, tolerationSeconds: 60}
      - {operator: Exists}
      topologySpreadConstraints:
      - {maxSkew: 1, minDomains: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor, matchLabelKeys: [version], labelSelector: {matchLabels: {app: kiln}}}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [amd64]}]
              matchFields: [{key: metadata.name, operator: NotIn, values: [cold]}]
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 100, preference: {matchExpressions: [{key: cores, operator: Gt, values: ["4"]}]}}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 1
            podAffinityTerm: {topologyKey: zone, namespaces: [pottery], mismatchLabelKeys: [tenant], labelSelector: {matchLabels: {app: kiln}}}
---
apiVersion: v1
kind: Service
metadata: {name: inner}
spec:
  type: ClusterIP
  selector: {app: kiln}
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
  internalTrafficPolicy: Local
  trafficDistribution: PreferClose
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  ports:
  - {name: https, port: 443, targetPort: 9443, protocol: TCP, appProtocol: https}
  - {name: metrics, port: 444, targetPort: metrics}
---
apiVersion: v1
kind: Service
metadata: {name: headless}
spec: {clusterIP: None}
---
apiVersion: v1
kind: Service
metadata: {name: outer}
spec:
  type: LoadBalancer
  externalIPs: [192.0.2.3]
  externalTrafficPolicy: Cluster
  loadBalancerClass: example.com/balancer
  loadBalancerSourceRanges: [192.0.2.0/24]
  ports: [{port: 80, nodePort: 30080}]
---
apiVersion: v1
kind: Service
metadata: {name: alias}
spec: {type: ExternalName, externalName: kiln.example.com}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: kiln}
imagePullSecrets: [{name: registry}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
immutable: true
data: {mode: hot}
binaryData: {blob: aGk=}
---
apiVersion: v1
kind: Secret
metadata: {name: tls}
type: kubernetes.io/tls
immutable: true
data: {tls.crt: aGk=}
stringData: {tls.key: invented}
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: "{}"}
---
apiVersion: v1
kind: Secret
metadata: {name: token, annotations: {kubernetes.io/service-account.name: kiln}}
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "kiln:reader"}
rules: [{apiGroups: [""], resources: [pods], resourceNames: [kiln], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: kiln-metrics}
rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: kiln-all}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {app: kiln}}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: kiln}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "kiln:reader"}
subjects: [{kind: ServiceAccount, name: kiln}, {apiGroup: rbac.authorization.k8s.io, kind: Group, name: potters}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kiln}
roleRef: {kind: ClusterRole, name: kiln-metrics}
subjects: [{kind: ServiceAccount, name: kiln, namespace: pottery}]
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 1000000000
preemptionPolicy: Never
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: kiln}
spec: {minAvailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: kiln}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: kiln}
spec:
  podSelector: {matchLabels: {app: kiln}}
  policyTypes: [Ingress, Egress]
  ingress:
  - ports: [{port: metrics, protocol: TCP}]
    from: [{namespaceSelector: {matchLabels: {team: monitoring}}, podSelector: {}}]
  egress:
  - ports: [{port: 6443, endPort: 6443}]
    to: [{ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.128/25]}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: kiln}
webhooks:
- name: ovens.kiln.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Ignore
  matchPolicy: Exact
  reinvocationPolicy: Never
  timeoutSeconds: 30
  objectSelector: {matchLabels: {app: kiln}}
  clientConfig: {service: {namespace: pottery, name: kiln, path: /mutate, port: 443}}
  rules: [{apiGroups: [kiln.example.com], apiVersions: ["*"], operations: [CREATE], resources: ["ovens/*", "*"], scope: Namespaced}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: kiln}
webhooks:
- name: ovens.kiln.example.com
  admissionReviewVersions: [v1beta1, v2]
  sideEffects: NoneOnDryRun
  clientConfig: {url: "https://kiln.invalid/check"}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.metrics.kiln.example.com}
spec:
  group: metrics.kiln.example.com
  version: v1
  groupPriorityMinimum: 2000
  versionPriority: 15
  insecureSkipTLSVerify: false
  caBundle: aGk=
  service: {namespace: pottery, name: kiln, port: 443}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ovens.kiln.example.com}
spec:
  group: kiln.example.com
  scope: Namespaced
  names: {kind: Oven, plural: ovens, shortNames: [ov]}
  versions:
  - name: v1alpha1
    served: true
    storage: false
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - name: v1
    served: true
    storage: true
    subresources: {status: {}, scale: {specReplicasPath: .spec.burners, statusReplicasPath: .status.burners}}
    selectableFields: [{jsonPath: .spec.fuel}]
    additionalPrinterColumns: [{name: Heat, type: integer, jsonPath: .spec.heat}]
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, properties: {burners: {type: integer}}}
          spec:
            type: object
            required: [heat]
            x-kubernetes-validations: [{rule: self.heat < 1000 || self.fuel == 'gas', message: too hot}]
            properties:
              heat: {type: integer, minimum: 1}
              burners: {type: integer}
              fuel: {type: string, enum: [gas, wood], default: wood}
              site: {type: string, maxLength: 20, pattern: "^[a-z]+$", x-kubernetes-validations: [{rule: self == oldSelf}]}
              shelves:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items: {type: object, required: [name], properties: {name: {type: string}}}
---
apiVersion: kiln.example.com/v1
kind: Oven
metadata: {name: first}
spec: {heat: 999, burners: 2, site: yard, shelves: [{name: top}], colour: red}
status: {burners: 1}
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: kiln.v1.0.0}
spec:
  displayName: Kiln
  version: 1.0.0
  customresourcedefinitions:
    owned: [{name: ovens.kiln.example.com, version: v1, kind: Oven, specDescriptors: [{path: heat}]}]
  webhookdefinitions:
  - {type: ValidatingAdmissionWebhook, generateName: ovens.kiln.example.com, containerPort: 443, admissionReviewVersions: [v1], sideEffects: None}
  install:
    strategy: deployment
    spec:
      permissions: [{serviceAccountName: kiln, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}]
      deployments:
      - name: kiln
        spec:
          selector: {matchLabels: {app: kiln}}
          template:
            spec:
              imagePullSecrets: [{name: registry}]
              volumes: [{name: scratch}]
              containers:
              - name: operator
                env: [{name: MODE}]
                ports: [{containerPort: 8080}]
                volumeMounts: [{name: scratch, mountPath: /scratch}]
---
# Refused: the function came with Kubernetes 1.34, and a new rule may use it from 1.35.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: racks.kiln.example.com}
spec:
  group: kiln.example.com
  scope: Cluster
  names: {kind: Rack, plural: racks}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          levels: {type: array, maxItems: 9, items: {type: integer}, x-kubernetes-validations: [{rule: self == self.sort()}]}
