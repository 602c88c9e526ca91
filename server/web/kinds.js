// What the console shows of each type of resource, given the resource as Describe shows it.

/** @typedef {Record<string, any>} Resource */
/** @typedef {Record<string, (resource: Resource) => string | undefined>} Facts */
/** @typedef {{ title: string, columns: Facts, more?: Facts }} Kind `more` is only in the details. */

/** @type {Record<string, string>} */
const TONES = {
  running: "good",
  available: "good",
  "in-use": "good",
  pending: "warn",
  stopping: "warn",
  stopped: "warn",
  creating: "warn",
  "shutting-down": "bad",
  terminated: "bad",
  deleting: "bad",
};

/** @param {string | undefined} state */
export const toneOf = (state) => TONES[state ?? ""] ?? "plain";
/** @param {Resource} resource @returns {string | undefined} */
export const stateOf = (resource) => resource.State?.Name ?? resource.State;
/** @param {Resource} resource @returns {{ Key: string, Value: string }[]} */
export const tagsOf = (resource) => resource.Tags ?? resource.TagSet ?? [];
/** @param {Resource} resource @returns {string | undefined} */
export const nameOf = (resource) =>
  tagsOf(resource).find((tag) => tag.Key === "Name")?.Value || resource.GroupName;

/** @param {Resource[] | undefined} items @param {(item: Resource) => string} line */
const lines = (items, line) => items?.map(line).join("\n");

/** @param {Resource} rule */
function portsOf({ IpProtocol, FromPort, ToPort }) {
  if (!["tcp", "udp"].includes(IpProtocol)) return IpProtocol === "-1" ? "all" : IpProtocol;
  return `${FromPort === ToPort ? FromPort : `${FromPort}-${ToPort}`}/${IpProtocol}`;
}

/** @param {Resource} rule */
function peersOf({ IpRanges = [], Ipv6Ranges = [], UserIdGroupPairs = [], PrefixListIds = [] }) {
  return [...IpRanges, ...Ipv6Ranges, ...UserIdGroupPairs, ...PrefixListIds]
    .map((peer) => peer.CidrIp ?? peer.CidrIpv6 ?? peer.GroupId ?? peer.PrefixListId)
    .join(", ");
}

/** @param {Resource} route */
function routeLine(route) {
  const destination =
    route.DestinationCidrBlock ?? route.DestinationIpv6CidrBlock ?? route.DestinationPrefixListId;
  const target =
    route.GatewayId ??
    route.NatGatewayId ??
    route.EgressOnlyInternetGatewayId ??
    route.InstanceId ??
    route.NetworkInterfaceId;
  return `${destination} → ${target ?? "elsewhere"}${route.State === "blackhole" ? " (blackhole)" : ""}`;
}

/** @type {Record<string, Kind>} */
export const KINDS = {
  instance: {
    title: "Instances",
    columns: {
      State: stateOf,
      Type: (r) => r.InstanceType,
      "Private address": (r) => r.PrivateIpAddress,
      "Public address": (r) => r.PublicIpAddress,
    },
    more: {
      Image: (r) => r.ImageId,
      Subnet: (r) => r.SubnetId,
      Groups: (r) => lines(r.SecurityGroups, (group) => `${group.GroupId} ${group.GroupName}`),
      Volumes: (r) => lines(r.BlockDeviceMappings, (disk) => `${disk.Ebs.VolumeId} ${disk.DeviceName}`),
    },
  },
  volume: {
    title: "Volumes",
    columns: {
      State: stateOf,
      Size: (r) => `${r.Size} GiB`,
      Type: (r) => r.VolumeType,
      "Attached to": (r) => lines(r.Attachments, (link) => `${link.InstanceId} ${link.Device}`),
    },
    more: { Zone: (r) => r.AvailabilityZone },
  },
  vpc: {
    title: "VPCs",
    columns: { State: stateOf, Block: (r) => r.CidrBlock, Default: (r) => (r.IsDefault ? "yes" : "no") },
  },
  subnet: {
    title: "Subnets",
    columns: { Block: (r) => r.CidrBlock, Zone: (r) => r.AvailabilityZone, VPC: (r) => r.VpcId },
    more: { "Free addresses": (r) => String(r.AvailableIpAddressCount) },
  },
  "security-group": {
    title: "Security groups",
    columns: {
      Inbound: (r) => lines(r.IpPermissions, (rule) => `${portsOf(rule)} from ${peersOf(rule)}`),
      VPC: (r) => r.VpcId,
    },
    more: {
      Outbound: (r) => lines(r.IpPermissionsEgress, (rule) => `${portsOf(rule)} to ${peersOf(rule)}`),
      Description: (r) => r.Description,
    },
  },
  "route-table": {
    title: "Route tables",
    columns: {
      Routes: (r) => lines(r.Routes, routeLine),
      "Used by": (r) => lines(r.Associations, (use) => use.SubnetId ?? use.GatewayId ?? "main"),
      VPC: (r) => r.VpcId,
    },
  },
  "elastic-ip": {
    title: "Addresses",
    columns: {
      Address: (r) => r.PublicIp,
      "Associated with": (r) => r.InstanceId ?? r.NetworkInterfaceId,
      "Private address": (r) => r.PrivateIpAddress,
    },
  },
};
